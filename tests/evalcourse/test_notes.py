import ast
import json
import tomllib
from dataclasses import asdict

from evalcourse.notes import WORDING, Note
from tests.helpers import ROOT


def test_a_students_text_in_a_note_stays_text():
    note = Note("text", {"text": "{{ 1 + 1 }} <b>&"})
    assert str(Note(**json.loads(json.dumps(asdict(note))))) == "{{ 1 + 1 }} <b>&"


def test_every_kind_that_the_code_names_has_words():
    paths = [*(ROOT / "autograder").rglob("*.py"), *(ROOT / "evalcourse").rglob("*.py")]
    kinds = {
        node.args[0].value
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Note" and node.args
        if isinstance(node.args[0], ast.Constant)
    }
    assert kinds - set(tomllib.loads(WORDING.read_text("utf-8"))) == set()
