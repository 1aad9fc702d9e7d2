""" "Run All" on the lessons: untouched, solved, and solved without the earlier ones."""

import pytest

from evalcourse.notebook.cells import is_test
from tests.helpers import (
    CORE,
    LESSONS,
    output_of,
    run_all,
    sampled,
    save,
    solved,
    text_of,
    untouched,
)

# What the prose beside each cell says that the learner will see.
FIGURES = {
    "01_cases": {
        "parrot-test": ["same threads: 3 of 3", "other customers: 0 of 3"],
        "figures": ["3 tiny cases accepted", "20 tickets accepted", "The leak was refused"],
        "copied": ["20 tickets accepted"],
    },
    "02_scoring": {
        "figures": [
            "reply: {, valid: False, correct: False, error: json",
            "0.5}, valid: False, correct: False, error: schema",
            '"storing"}, valid: True, correct: False, error: None',
        ],
    },
    "03_running": {
        "skipping": ["accuracy: 100%"],
        "figures": ["8 calls", "overall, cases: 8, validity: 100%, accuracy: 50%"],
        "flaky-again": ["model 4", "overall, cases: 8, validity: 50%, accuracy: 50%"],
        "cheat": ["overall, cases: 8, validity: 100%, accuracy: 100%"],
        "loop": ["ended it from outside"],
    },
    "04_selection": {
        "lottery": ["chose it: 75%", "new cases:               26%"],
        "macro": ["a: overall 80%, macro 50%", "b: overall 70%, macro 81%"],
        "figures": ["keyword-v1 on dev: 0.5", "negation-v1 on dev: 1.0", "selected: negation-v1"],
    },
    "05_final_test": {
        "chart": [
            "Macro accuracy: 67%",
            "paraphrase, cases: 2, validity: 100%, accuracy: 0%",
            "overall, cases: 8, validity: 100%, accuracy: 75%",
        ],
    },
}


@pytest.mark.parametrize(("assignment", "name"), sampled(LESSONS, [LESSONS[0], LESSONS[-1]]))
def test_an_untouched_lesson_runs_and_says_not_written_yet(assignment, name, tmp_path):
    ran = run_all(untouched(name, assignment), tmp_path)
    outputs = [output for cell in ran.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert "not written yet" in text_of([*filter(is_test, ran.cells)][-1])


@pytest.mark.parametrize("name", CORE)
def test_a_solved_lesson_shows_its_figures_with_stand_ins_for_the_rest(name, tmp_path):
    save(tmp_path, {other: untouched(other) for other in CORE})
    ran = run_all(solved(name), tmp_path)
    for cell_id, phrases in FIGURES[name].items():
        for phrase in phrases:
            assert phrase in output_of(ran, cell_id)
    assert ("A stand-in" in output_of(ran, "setup")) == (name in CORE[2:])
    checklists = [text_of(cell) for cell in ran.cells if cell.id.startswith("test-")]
    assert checklists and all(text.splitlines()[1].startswith("✓") for text in checklists)
