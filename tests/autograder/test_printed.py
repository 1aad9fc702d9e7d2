"""A command that is copied from any output works on the assignment that the output was about."""

import re
import shlex
import shutil

import pytest
from typer.main import get_command

from autograder.cli import main, make_app
from autograder.printed import with_assignment
from evalcourse.course import Course
from tests.autograder.grading.helpers import mark_by_hand, report
from tests.helpers import ROOT

pytestmark = pytest.mark.xdist_group("small-course")
NAMES = [
    name
    for name, command in get_command(make_app()).commands.items()
    if name not in ("new", "demo") and "assignment" in (each.name for each in command.params)
]
COMMAND = re.compile(rf"\bautograder (?:{'|'.join(NAMES)})\b[^`<\n]*")


@pytest.mark.parametrize("name", NAMES)
def test_every_command_with_the_option_gets_it_once(name):
    text = f"Run `autograder {name} x`, or `autograder {name} --assignment other`."
    assert with_assignment(Course(ROOT, "harness"), text) == text
    found = COMMAND.findall(with_assignment(Course(ROOT, "Week 2"), text))
    assert [shlex.split(each)[2:] for each in found] == [
        ["--assignment", "Week 2", "x"],
        ["--assignment", "other"],
    ]


@pytest.mark.exhaustive
def test_the_output_the_errors_and_the_report_name_the_assignment(root, capsys, monkeypatch):
    def autograder(line):
        monkeypatch.setattr("sys.argv", shlex.split(line))
        with pytest.raises(SystemExit):
            main()
        return "".join(capsys.readouterr())

    shutil.copytree(root / "source/harness", root / "source/first")
    (root / "course.toml").write_text('default_assignment = "first"', "utf-8")
    monkeypatch.setattr("webbrowser.open", bool)
    export = "export --to canvas --out out.csv"
    lines = ["grade --student cy", export, "mark --out marking"]
    outputs = [autograder(f"autograder {line} --assignment harness") for line in lines]
    for output in [*outputs, report(root)]:
        commands = COMMAND.findall(output)
        assert commands and all("--assignment harness" in each for each in commands), output

    shutil.rmtree(root / "marking")
    assert "with 1 answer" in autograder(COMMAND.findall(outputs[0])[0])
    mark_by_hand(root, "ada", "why", 5)
    assert "results/harness/report.html" in autograder(COMMAND.findall(outputs[0])[-1])
