import json
from pathlib import Path

import pytest

from evalharness import load_dataset
from tests.evalharness.helpers import Answer, case, dataset, write_json

ROWS = [
    {"question": f"Zoë has {n}, plus one?", "answer": f"{n} + 1\n#### {n + 1}"} for n in range(9)
]
CSV = "question,answer\n" + "".join('"{question}","{answer}"\n'.format(**row) for row in ROWS)
JSONL = "\n".join(map(json.dumps, ROWS))
FORMS = {
    "plain.csv": CSV,
    "titled.csv": "Our sums;\n\n"
    + CSV.replace("question,answer", " Question ;ANSWER").replace('","', '";"'),
    "joined.csv": CSV.replace('"Zoë has 5', 'Question,Answer\n\n"Zoë has 5'),
    "lines.jsonl": JSONL.replace("question", "Question", 3),
    "list.json": json.dumps(ROWS[::-1]),
    "wrapped.json": json.dumps({"name": "sums", "data": ROWS}),
}
NUMBERS = ("--grader", "number", "--extract", "#### (.+)")


@pytest.fixture
def importing(cli):
    def invoke(text, *options, name="sheet.csv"):
        Path(name).write_text(text, encoding="utf-8")
        columns = ("--input", "question", "--expected", "answer")
        grader = () if "--grader" in options else ("--grader", "exact")
        return cli("import", name, *columns, *grader, "--out", "out.json", *options)

    return invoke


def imported():
    return load_dataset("out.json").cases


def sheet(rows, header="question,answer"):
    return "\n".join([header, *rows])


def test_from_a_sheet_to_a_result_in_two_commands(importing, run_on_server, server):
    assert importing(CSV, *NUMBERS).code == 0
    server.answers = [Answer("That makes 4.0")]
    assert "Passed 1 of 9" in run_on_server("--dataset", "out.json", "--split", "all").out
    assert server.inputs() == [row["question"] for row in ROWS]


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_ids_splits_and_version(importing, name):
    importing(CSV, *NUMBERS)
    reference = load_dataset("out.json")
    Path("out.json").unlink()
    assert importing(FORMS[name], *NUMBERS, name=name).code == 0
    assert load_dataset("out.json").version == reference.version
    assert sorted(int(each.grader["value"]) for each in imported()) == [*range(1, 10)]


def test_a_case_keeps_its_id_and_split_when_the_sheet_grows(importing):
    def splits(size, *options, answer="a"):
        importing(sheet(f"q{n},{answer}" for n in range(size)), "--force", *options)
        return {each.id: each.split for each in imported()}, load_dataset("out.json").version

    (small, version), (large, later) = splits(100), splits(1000, answer="b")
    assert small.items() <= large.items() and version != later
    assert 160 < [*large.values()].count("holdout") < 240
    assert 450 < [*splits(1000, "--holdout", 0.5)[0].values()].count("holdout") < 550
    assert splits(100, "--seed", 1)[0] != small


@pytest.mark.parametrize("share", [0.001, 0.999])
def test_two_rows_fill_both_splits(importing, share):
    importing(sheet(["a,1", "b,2"]), "--holdout", share)
    assert {each.split for each in imported()} == {"dev", "holdout"}


@pytest.mark.parametrize("seed", range(4))
def test_a_source_and_a_repeated_input_stay_in_one_split(importing, seed):
    rows = [f"q{n},a,topic{n % 2},doc{n // 5},x" for n in range(60)]
    rows += [f"Q{n} ,b,,other{n},x" for n in range(0, 60, 5)]
    options = ("--category", "topic", "--source", "doc", "--seed", seed, "--holdout", 0.5)
    result = importing(sheet(rows, "question,answer,Topic,Doc,Note"), *options)
    for key in (lambda each: each.source, lambda each: each.input.lower()):
        assert len({(key(c), c.split) for c in imported()}) == len({*map(key, imported())})
    assert {each.category for each in imported()} == {"topic0", "topic1", "general"}
    assert "another expected value in 12 rows" in result.out and "not used: Note" in result.out


def test_ids_several_inputs_and_nested_values(importing):
    rows = [{"n": n, "text": "T", "question": f"q{n}", "gold": {"texts": [n]}} for n in (0, 1)]
    options = ("--input", "text", "--id", "n", "--expected", "gold.texts", "--version", "7")
    importing(json.dumps(rows), *options, "--grader", "label", name="a.json")
    first = imported()[0]
    assert (first.id, first.input, first.grader["value"]) == ("0", "question: q0\n\ntext: T", "0")
    assert load_dataset("out.json").version == "7"


@pytest.mark.parametrize("separator", ";\t|,")
@pytest.mark.parametrize(
    ("sign", "values"), [("comma", ["1.250", "2500"]), ("point", ["1,250", "2.500"])]
)
def test_a_number_that_reads_two_ways_needs_a_choice(importing, separator, sign, values):
    text = sheet(['a;"1,250"', "b;2.500"], "question;answer").replace(";", separator)
    assert "give --decimal" in importing(text, "--grader", "number").err
    importing(text, "--grader", "number", "--decimal", sign, "--tolerance", 0.5)
    assert [(c.grader["value"], c.grader["tolerance"]) for c in imported()] == [
        (v, "0.5") for v in values
    ]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (sheet(["a,1"], "vraag,antwoord"), (), "Its columns are 'vraag', 'antwoord'"),
        (sheet(["a,1,2"], "question,answer,answer"), (), "Rename one"),
        (sheet([]), (), "no rows"),
        (sheet(["a,1"]), (), "cannot be divided"),
        (sheet(["a,1", "b, c,2"]), (), "row 3: has 3 cells"),
        (sheet(["a,1", 'b,"3,5"']), ("--grader", "number"), "--decimal comma"),
        (sheet(["a,1", "b,("]), ("--grader", "regex"), "row 3, answer"),
        (sheet(["a,1", "b,1"]), ("--id", "answer"), "already used"),
        (CSV, ("--grader", "number"), "--extract"),
        (CSV, ("--extract", "Answer: (.+)"), "and 6 more, answer: holds nothing that matches"),
        (CSV, ("--extract", "####"), "one pair of brackets"),
        (CSV, ("--grader", "fuzzy"), "must be one of"),
        (CSV, ("--holdout", 20), "between 0 and 1"),
        (CSV, ("--tolerance", 1), "only work with --grader number"),
        (CSV, ("--out", "sheet.csv", "--force"), "being imported"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_what_cannot_be_imported_is_named_and_nothing_is_written(importing, text, options, cause):
    result = importing(text, *options)
    assert result.code == 2 and cause in result.err
    assert not Path("out.json").exists()


@pytest.mark.parametrize("ending", [["Total,7"], ["Summe:,=SUM(B2:B3)", "Average,3.5"], ["TOTAL,"]])
def test_a_total_is_left_out_with_a_warning(importing, ending):
    result = importing(sheet(["a,3", "b,4", *ending]))
    assert "Left out: row 4, which looks like a total" in result.out
    assert [each.input for each in imported()] == ["a", "b"]


@pytest.mark.parametrize("rows", [["a,b", "Total,Gesamt"], ["Total,5", "a,1"]])
def test_a_case_about_the_word_total_stays(importing, rows):
    assert "total." not in importing(sheet(rows)).out and len(imported()) == 2


def test_bad_rows_are_left_out_only_on_request(importing):
    text = sheet(["a,1", "b,", "c,3"])
    assert "--skip-bad-rows" in importing(text).err
    assert "Left out: row 3, answer: is blank" in importing(text, "--skip-bad-rows").out
    assert [each.input for each in imported()] == ["a", "c"]


def test_another_dataset_is_replaced_only_by_force(importing):
    assert importing(CSV).code == importing(CSV).code == 0
    before = Path("out.json").read_bytes()
    assert "--force" in importing(CSV, *NUMBERS).err and Path("out.json").read_bytes() == before
    assert importing(CSV, *NUMBERS, "--force").code == 0 and imported()[0].grader["value"] == "1"


@pytest.mark.parametrize("command", ["run", "validate"])
@pytest.mark.parametrize("name", [*FORMS, "some-columns.csv"])
def test_a_sheet_is_pointed_to_import(cli, command, name):
    Path(name).write_text(FORMS.get(name, "id,input,expected\n1,a,b"), encoding="utf-8")
    result = cli(command, "--dataset", name)
    assert result.code == 2 and f"evalharness import {name} --input" in result.err
    assert len(result.err.splitlines()) == 4


def test_repeated_faults_are_grouped(cli, suite):
    write_json(suite, dataset(case("a"), *(case(str(n), f"s{n}", source="") for n in range(353))))
    said = cli("validate", suite).err
    assert "706 faults" in said and "and 350 more, source: is blank" in said
    assert "split: 348 more" in said and len(said.splitlines()) == 8


def test_spaces_around_a_split_are_shown(cli, suite):
    write_json(suite, dataset(case("a", " dev ")))
    said = cli("validate", suite).err
    assert "1 fault" in said and "not ' dev '" in said and "without spaces" in said
