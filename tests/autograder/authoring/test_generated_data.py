"""Generated data follows from the course secret, which never leaves and is never replaced."""

import shutil

import pytest

from autograder.authoring.bundle import write_bundle
from autograder.authoring.generated import secret_warnings, write_generated
from autograder.authoring.leaks import find_leaks
from autograder.authoring.single import write_single_file
from autograder.gradescope.archive import write_archive
from autograder.masters.secret import PUBLIC_SECRET, SECRET_FILE
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.authoring.helpers import own_course
from tests.courses import enter_course
from tests.helpers import ROOT

GENERATOR = """
from autograder.hidden import secret_random


def generate():
    return {f"{n}.txt": secret_random(f"file {n}").randbytes(16).hex().encode() for n in range(3)}
"""


def with_generator(root, code=GENERATOR):
    (own_course(root) / "hidden/rates/generator.py").write_text(code, "utf-8")
    return Course(root)


def generated(course):
    enter_course(course.root)
    return {path.name: path.read_bytes() for path in write_generated(course)}


def test_a_rebuild_gives_the_same_files_and_another_course_gives_others(tmp_path):
    one, other = (with_generator(tmp_path / name) for name in ("one", "other"))
    first = generated(one)
    assert len(set(first.values())) == 4 and not {*first.values()} & {*generated(other).values()}
    folder, secret = one.root / "data/rates/generated", one.root / SECRET_FILE
    (folder / "0.txt").rename(folder / "stray.txt")
    secret.write_bytes(f" {secret.read_text('utf-8').strip()}\r\n".encode("utf-16"))
    assert generated(one) == first and not (folder / "stray.txt").exists()
    assert find_leaks({"notes.txt": b"mine: " + secret.read_text("utf-16").encode()}, one.root)


@pytest.mark.parametrize("secret", [None, "f" * 64])
def test_files_that_students_may_have_outlive_a_lost_secret(secret, tmp_path):
    course = with_generator(tmp_path)
    first, folder = generated(course), tmp_path / "data/rates/generated"
    (tmp_path / SECRET_FILE).unlink()
    if secret:
        (tmp_path / SECRET_FILE).write_text(secret, "utf-8")
    with pytest.raises(CourseError, match="put the secret back"):
        write_generated(course)
    with pytest.raises(CourseError, match="not made from this course's secret"):
        write_bundle(course, tmp_path / "students.zip")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == first
    shutil.rmtree(folder)
    assert generated(course)["0.txt"] != first["0.txt"]


def test_files_of_the_public_secret_are_not_handed_out_but_replaced(tmp_path):
    course = with_generator(tmp_path)
    (tmp_path / SECRET_FILE).write_text(PUBLIC_SECRET, "utf-8")
    public = generated(course)
    (tmp_path / SECRET_FILE).unlink()  # as in a copy of the checkout's folders
    with pytest.raises(CourseError, match="autograder build --assignment rates"):
        write_bundle(course, tmp_path / "students.zip")
    assert generated(course)["0.txt"] != public["0.txt"]
    assert not [*secret_warnings(course)]
    assert "public secret" in next(secret_warnings(Course(ROOT, "casework")))


@pytest.mark.parametrize(
    ("body", "says"),
    [("1 / 0", "ZeroDivisionError"), ("{'../a': b''}", "plain file"), ("{'a': 'text'}", "bytes")],
)
def test_a_faulty_generator_is_named_and_writes_nothing(body, says, tmp_path):
    with pytest.raises(CourseError, match=says):
        write_generated(with_generator(tmp_path, f"def generate(): return {body}"))
    assert not (tmp_path / "data/rates/generated").exists()


@pytest.mark.parametrize(
    ("write", "name"),
    [(write_bundle, "a.zip"), (write_single_file, "a.ipynb"), (write_archive, "a.zip")],
)
def test_a_checkout_hands_out_nothing_whose_keys_are_public(write, name, tmp_path):
    with pytest.raises(CourseError, match="public secret.*`autograder init`"):
        write(Course(enter_course(ROOT), "casework"), tmp_path / name)
    assert not [*tmp_path.iterdir()]


def test_an_instructors_own_files_are_not_replaced_by_generated_ones(tmp_path):
    course, own = with_generator(tmp_path), tmp_path / "data/rates/generated/mine.csv"
    own.parent.mkdir(parents=True)
    own.write_bytes(b"1,2")
    with pytest.raises(CourseError, match="did not make"):
        generated(course)
    assert own.read_bytes() == b"1,2"
