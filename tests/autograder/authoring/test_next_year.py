import pytest

from autograder.authoring.next_year import carry_over
from autograder.masters.secret import own_secret
from evalcourse.errors import CourseError
from tests.autograder.grading.helpers import configure, grade, gradebook, register
from tests.courses import new_course
from tests.helpers import run

pytestmark = pytest.mark.xdist_group("small-course")


def contents(root):
    files = (p for p in root.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def test_the_content_and_settings_come_along_and_the_class_does_not(root, tmp_path):
    configure(root, 'c.LatePolicy.penalty_method = "zero"')
    grade(root, due="2026-03-01")
    for name in ("extensions.csv", "student-map.csv", "constraints.txt", "data/harness/own.txt"):
        (root / name).write_text("x")
    before, new = contents(root), tmp_path / "next"
    [left] = carry_over(root, new)

    assert contents(root) == before
    parts = ("source/", "checks/", "hidden/", "data/", "course.toml", "nbgrader_", "constraints")
    kept = {name: data for name, data in before.items() if name.startswith(parts)}
    assert kept.items() <= contents(new).items()
    assert contents(new).keys() - kept.keys() == {"README.md", ".gitignore", "hidden/secret.txt"}
    assert all(name in left for name in ("extensions.csv", "student-map.csv", "results"))


def test_a_gradebook_that_is_named_in_full_is_not_shared(root, tmp_path):
    configure(
        root,
        f"c.CourseDirectory.db_url = {f'sqlite:///{root}/gradebook.db'!r}",
        f"c.CourseDirectory.submitted_directory = {str(root / 'submitted')!r}",
        "c.CourseDirectory.course_id = 'llm'",
    )
    said = "\n".join(carry_over(root, new := tmp_path / "next"))
    assert "submitted_directory = 'submitted'" in said and "course_id" in said
    register(new)
    with gradebook(new) as book:
        assert book.students == [] and book.find_assignment("harness").duedate is None


def test_a_wrong_folder_changes_nothing(root, tmp_path):
    with pytest.raises(CourseError, match="not a course folder"):
        carry_over(tmp_path, tmp_path / "next")
    with pytest.raises(CourseError, match="not an empty folder"):
        carry_over(root, root)
    assert not (tmp_path / "next").exists() and own_secret(root) is None


@pytest.mark.exhaustive
def test_next_year_has_another_secret_and_other_case_files(tmp_path):
    old, new = new_course(tmp_path / "old"), tmp_path / "new"
    run("autograder", "init", "--from", ".", new, cwd=old)
    assert own_secret(new) not in (None, own_secret(old))
    cases = [contents(root / "data/casework/generated") for root in (old, new)]
    assert cases[0].keys() == cases[1].keys()
    assert {name for name, _ in cases[0].items() & cases[1].items()} <= {"texts.json"}
    run("autograder", "bundle", "--assignment", "casework", cwd=new)
