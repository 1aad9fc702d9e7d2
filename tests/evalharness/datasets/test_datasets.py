import csv
import io
import json
import pickle
from collections import Counter

import pytest

from evalharness import DatasetError, load_dataset
from evalharness.datasets import records
from evalharness.datasets.records import MAX_CASES
from tests.evalharness.helpers import case, dataset, write_json

SAMPLE = dataset(
    case("café", input='Zeg "één";\nof twee, of drie', success_criteria=["Eén woord", "Kort, ja"]),
    case("shape", grader="json_schema", value={"type": "object", "required": ["a"]}, note="kept"),
    case("007", grader="substring", value=" no "),
)
COLUMNS = "dataset_version id split category input success_criteria grader_type grader_value"
COLUMNS = [*COLUMNS.split(), "source", "note"]


def as_csv(delimiter=",", header=COLUMNS, above=(), between=(), criteria="\n".join):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows([*above, header])
    for number, entry in enumerate(SAMPLE["cases"]):
        kind, value = entry["grader"].values()
        cells = entry | {
            "dataset_version": "" if number else "v1",
            "success_criteria": criteria(entry["success_criteria"]),
            "grader_type": kind,
            "grader_value": value if isinstance(value, str) else json.dumps(value),
        }
        writer.writerows([[cells.get(name, "") for name in COLUMNS], *between])
    return text.getvalue()


def as_lines(*entries):
    return "\r\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries)


def faults_of(source):
    with pytest.raises(DatasetError) as refusal:
        load_dataset(source)
    return refusal.value.faults


SAVED_FORMS = {
    "plain.json": json.dumps(SAMPLE, ensure_ascii=False),
    "header.jsonl": as_lines({"dataset_version": "v1"}, *SAMPLE["cases"]) + "\n\n",
    "each.jsonl": as_lines(*({"dataset_version": "v1"} | entry for entry in SAMPLE["cases"])),
    "lines.json": as_lines({"dataset_version": "v1"}, *SAMPLE["cases"]),
    "document.jsonl": json.dumps(SAMPLE, indent=2, ensure_ascii=False),
    "plain.csv": as_csv(),
    "semicolons.CSV": as_csv(";"),
    "tabs.txt": as_csv("\t"),
    "hint.csv": "sep=;\r\n" + as_csv(";"),
    "titled.csv": as_csv(";", above=[["Our suite, by id"], [], [""] * 10], between=[[""] * 10, []]),
    "capitals.csv": as_csv(header=[n.replace("_", " ").title() for n in COLUMNS[:-1]] + ["note"]),
    "listed.csv": as_csv(criteria=json.dumps),
    "version-above.csv": as_csv(above=[["Dataset version", "v1"]]).replace("v1,caf", ",caf"),
    "header-again.csv": as_csv(between=[COLUMNS]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", SAVED_FORMS)
def test_every_saved_form_gives_the_same_cases(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(SAVED_FORMS[name].encode(encoding))
    loaded = load_dataset(name)
    assert loaded.to_dict() == SAMPLE
    assert bool(loaded.warnings) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"cases": [', "not valid JSON"),
        ("a.json", '{"cases": [], "cases": []}', "occurs twice"),
        ("a.json", "[]", "must be an object"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", " ", "is empty"),
        ("a.json", "// ours\n{}", "line 1 column 1, near '// ours {}'"),
        ("a.jsonl", '{"dataset_version": "1"}\n{oops', "line 2: is not valid JSON"),
        ("a.jsonl", as_lines(*SAMPLE["cases"]), "start the file with a line"),
        ("a.csv", "PK\x03\x04", "Save it as CSV"),
        ("a.csv", "question,answer\n1,2", "no header row"),
        ("a.csv", as_csv().replace("category", "kind"), "no column category"),
        ("a.csv", as_csv().replace("note", "ID"), "column id is repeated"),
        ("a.csv", as_csv() + 'v1,x,dev,c,"open', "row 6: its quotes do not pair"),
        ("a.csv", as_csv() + "v1,x,dev,c,one,two,three,c,exact,y,s", "row 6: has 11 cells"),
        ("a.csv", as_csv() + "v2,x,dev,c,q,c,exact,y,s", "row 6, dataset_version: is 'v2'"),
        ("a.csv", as_csv().replace("v1", ""), "add a dataset_version column"),
    ],
    ids=lambda value: value[:12].encode("unicode_escape").decode(),
)
def test_an_unreadable_file_gets_its_cause_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content.encode())
    assert cause in "\n".join(faults_of(name))


def test_all_faults_are_listed_at_once_with_case_and_field():
    broken = [
        case("a", "test", category=" ", success_criteria="not a list"),
        case(" a ", grader="regex", value="("),
        case(" ", grader="fuzzy", input=None),
        case("d", grader="json_schema", value={"type": "text"}, success_criteria=[]),
        case("e", value=42, source=3, success_criteria=["fine", 1]),
        "not a case",
    ]
    assert [fault.split(":")[0] for fault in faults_of({"cases": broken})] == [
        "dataset_version",
        "case 1 (id 'a'), category",
        "case 1 (id 'a'), split",
        "case 1 (id 'a'), success_criteria",
        "case 2 (id 'a'), grader.value",
        "case 3, id",
        "case 3, input",
        "case 3, grader.type",
        "case 4 (id 'd'), success_criteria",
        "case 4 (id 'd'), grader.value",
        "case 5 (id 'e'), source",
        "case 5 (id 'e'), success_criteria",
        "case 5 (id 'e'), grader.value",
        "case 6",
        "case 2 (id 'a'), id",
        "cases",
    ]


@pytest.mark.parametrize(
    ("grader", "value", "cause"),
    [
        ("substring", " ", "is blank"),
        ("regex", "((a{1000}){1000}){1000}", "repeats too often"),
        ("json_schema", {"pattern": "("}, "not a valid regular expression"),
        ("json_schema", {"properties": {"a": {"$ref": "#/$defs/gone"}}}, "not in the schema"),
        ("json_schema", {"$ref": "other.json"}, "not in the schema"),
        ("json_schema", {"patternProperties": {}, "unevaluatedProperties": False}, "time limit"),
        ("json_schema", "[]", "written as an object"),
    ],
)
def test_a_grader_that_cannot_work_is_refused(grader, value, cause):
    (fault,) = faults_of(dataset(case("a", grader=grader, value=value)))
    assert cause in fault


def test_a_dataset_beyond_the_limits_is_refused(monkeypatch, tmp_path):
    too_many = {"dataset_version": "1", "cases": [{}] * (MAX_CASES + 1)}
    assert faults_of(too_many) == ["it has more than 100,000 cases, which is the limit"]
    monkeypatch.setattr(records, "MAX_MEGABYTES", 1)
    large = write_json(tmp_path / "large.json", dataset(case("a", input="x" * 10**6)))
    assert "larger than the limit of 1 MB" in faults_of(large)[0]


@pytest.mark.parametrize(
    ("name", "opening", "entry", "ending"),
    [
        ("a.json", '{"tags": [], "cases": [', '{"id": "%d"}, ', "broken"),
        ("a.jsonl", '{"dataset_version": "1"}\n', '{"id": "%d"}\n', "broken"),
        ("a.csv", "id,input\n", "%d,a\n", '"broken'),
    ],
)
def test_too_many_cases_are_refused_before_the_rest_is_read(
    monkeypatch, tmp_path, name, opening, entry, ending
):
    def is_too_long(count):
        text = opening + "".join(entry % number for number in range(count)) + ending
        (tmp_path / name).write_text(text, encoding="utf-8")
        return faults_of(tmp_path / name) == [records.TOO_MANY]

    monkeypatch.setattr(records, "MAX_CASES", 5)
    assert is_too_long(6) and not is_too_long(5)


def test_a_number_that_a_german_sheet_means_otherwise_gets_a_warning(tmp_path):
    header = "dataset_version;id;split;category;input;success_criteria;grader_type;grader_value"
    rows = [f"{header};source", "1;a;dev;c;A;x;number;2.5;s", "1;b;holdout;c;B;x;number;2.000;s"]
    (tmp_path / "a.csv").write_text("\n".join(rows), encoding="utf-8")
    (warning,) = load_dataset(tmp_path / "a.csv").warnings
    assert "decimal point" in warning and warning.endswith("Check row 3.")


def test_a_loaded_dataset_shares_nothing_with_its_source():
    source = dataset()
    loaded = load_dataset(source)
    source["cases"][0]["grader"]["value"] = "changed"
    loaded.to_dict()["cases"][0]["grader"]["value"] = "changed"
    assert loaded.to_dict() == dataset()


def test_the_error_can_cross_to_another_process():
    assert str(pickle.loads(pickle.dumps(DatasetError(["x"])))) == "The dataset has 1 fault:\n  - x"


def test_the_default_suite_is_a_labelled_sample():
    cases = load_dataset().cases
    assert Counter(entry.split for entry in cases) == {"dev": 5, "holdout": 3}
    assert {entry.category for entry in cases} == {"accuracy", "honesty", "format", "safety"}
    assert all("teaching sample" in entry.source for entry in cases)


def test_validate_warns_of_an_input_in_both_splits(cli, tmp_path):
    path = write_json(tmp_path / "leak.json", dataset(case("[bold]a", input=" Question  HELD")))
    result = cli("validate", path)
    assert result.code == 0
    assert "both splits, so it is not held out: [bold]a (dev), held (holdout)" in result.out


def test_validate_exits_2_with_the_faults(cli, tmp_path):
    path = write_json(tmp_path / "bad.json", dataset(case("a", input=""), case("b", "train")))
    result = cli("validate", "--dataset", path)
    assert result.code == 2
    assert "(id 'a'), input" in result.err and "(id 'b'), split" in result.err


def test_names_that_look_alike():
    assert "already used" in faults_of(dataset(case("café"), case("cafe\u0301")))[0]
    (warning,) = load_dataset(dataset(case("a", category="Accuracy."))).warnings
    assert "'Accuracy.', 'accuracy' look alike" in warning
