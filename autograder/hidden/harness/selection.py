"""Lesson 4."""

from random import Random

from autograder.hidden import hidden
from autograder.hidden.harness.generate import names, token
from evalcourse.checks.subject import Subject
from evalcourse.exercises.harness import selection as rules
from evalcourse.exercises.harness.samples import edited


@hidden(rules.highest_accuracy)
def larger_fields_and_close_races(select: Subject, rng: Random) -> None:
    rules.highest_accuracy(select, names(rng))
    for size in (3, 5, 7):
        scores = dict(zip(names(rng, size), rng.sample(range(10), size), strict=True))
        reports = {name: rules.report(("+" * n).ljust(9, "-")) for name, n in scores.items()}
        best = max(scores, key=scores.__getitem__)
        select.expect(select(reports), best, "Of several reports, the most accurate must win.")
    ahead, behind = rules.report("+" * 301 + "x" * 299), rules.report("+" * 300 + "-" * 300)
    message = "A lead of one case in many is still a lead: do not round or weigh the scores."
    rules.expect_winner(select, names(rng), ahead, behind, message)


@hidden(rules.then_validity)
def other_ties(select: Subject, rng: Random) -> None:
    for marks in (("++-- -x", "-+xx +x"), ("--x", "-xx"), ("-", "x")):
        rules.then_validity(select, names(rng), marks)


@hidden(rules.then_name)
def other_names(select: Subject, rng: Random) -> None:
    rules.then_name(select, names(rng, 5), "+-x ++")
    rules.then_name(select, ["regel", "regel-b", "regels", "z"], "xx")


@hidden(rules.ignores_summary)
def unreadable_summaries(select: Subject, rng: Random) -> None:
    first, second, _ = candidates = names(rng)
    rules.ignores_summary(select, candidates)
    reports = {first: rules.report("+-x"), second: rules.report("+--")}
    honest = select(reports)
    for summary in (None, "stale", {}, rules.report("+++")["summary"]):
        stale = reports | {first: reports[first] | {"summary": summary, "note": token(rng)}}
        chosen = select(stale, given="a damaged summary or an extra key")
        select.expect(chosen, honest, "Your choice depends on `summary`. Use the rows.")


@hidden(rules.dict_of_reports)
def other_containers(select: Subject, rng: Random) -> None:
    candidates = names(rng)
    rules.dict_of_reports(select, candidates)
    select.refuses([(candidates[0], rules.report("+"))], given="a list of pairs")
    select.refuses({None: rules.report("+")}, given="a name that is not a string")
    select({"é": rules.report("+")}, given="a name of one letter")


@hidden(rules.dev_reports_only)
def near_miss_splits(select: Subject, rng: Random) -> None:
    for split in ("Dev", None, "de"):
        rules.dev_reports_only(select, names(rng), split)
    rules.refuses_report(select, names(rng), None, "a report that is not a dict")


@hidden(rules.well_formed_rows)
def other_faulty_rows(select: Subject, rng: Random) -> None:
    rules.well_formed_rows(select, names(rng), -1)
    sound = rules.report("+-x")
    for rows in (None, [*sound["rows"], 7], edited(sound["rows"], 0, error=None)):
        rules.refuses_report(select, names(rng), sound | {"rows": rows}, "malformed rows")
        select.refuses({token(rng): sound | {"rows": rows}}, given="a lone report with bad rows")


@hidden(rules.same_case_ids)
def one_id_differs(select: Subject, rng: Random) -> None:
    rules.same_case_ids(select, names(rng), token(rng))
    sound = rules.report("+-x")
    renamed = sound | {"rows": edited(sound["rows"], 1, id=token(rng))}
    rules.refuses_report(select, names(rng), renamed, "reports that differ in one case")
