from autograder.authoring.packages import package_warnings, student_requirements
from evalcourse.course import Course
from tests.autograder.grading.helpers import editing_master, small_course
from tests.helpers import ROOT, code_cell


def names(root):
    return {requirement.name for requirement in student_requirements(Course(root))}


def test_students_get_a_large_package_only_if_a_lesson_imports_it(tmp_path):
    assert {"jupyterlab", "numpy"} <= names(ROOT)
    assert not {"scipy", "openai", "anthropic", "nbgrader"} & names(ROOT)
    small_course(tmp_path)
    with editing_master(tmp_path) as master:
        master["cells"].append(code_cell("from scipy.stats import norm"))
    assert names(tmp_path) - names(ROOT) == {"scipy"}
    assert list(package_warnings(Course(tmp_path))) == []
