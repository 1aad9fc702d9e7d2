from autograder.authoring.synthetic import SyntheticClass
from evalcourse.course import Course
from tests.autograder.grading.helpers import feedback, grades, small_course
from tests.helpers import ROOT, run


def test_the_demo_grades_a_labelled_class_and_leaves_the_course_alone(tmp_path, monkeypatch):
    course, scratch = small_course(tmp_path / "real"), tmp_path / "demo"
    before = set(course.rglob("*"))
    (tmp_path / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.db_url = {f'sqlite:///{course}/real.db'!r}", encoding="utf-8"
    )
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    printed = run("autograder", "demo", "--students", 12, "--out", scratch, cwd=course)
    assert (scratch / "results/harness/report.html").resolve().as_uri() in printed
    assert set(course.rglob("*")) == before
    rows = grades(scratch).values()
    assert {row["status"] for row in rows} == {"graded", "repaired", "needs_review", "missing"}
    scores = {float(row["auto_score"]) for row in rows if row["auto_score"]}
    assert max(scores) == 20 > min(scores)
    assert "Synthetic class" in feedback(scratch, "synthetic-01")


def test_no_two_synthetic_students_share_a_notebook(tmp_path):
    SyntheticClass(Course(ROOT)).write(tmp_path, 30, damaged=False)
    files = [path.read_bytes() for path in tmp_path.glob("*/harness/*.ipynb")]
    assert len(set(files)) == len(files) == 30 * len(Course(ROOT).masters)
