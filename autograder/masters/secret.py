"""Keeps the course secret, from which generated data and its keys follow."""

import hmac
import secrets
from pathlib import Path
from random import Random

from evalcourse.course import current_course
from evalcourse.errors import CourseError
from evalharness.textfiles import decode_text, write_atomically

SECRET_FILE = "hidden/secret.txt"
# Of the shipped course, whose generated files are published and therefore good for practice only.
PUBLIC_SECRET = "not a secret: the shipped course is for practice"
_LEAST_LENGTH = 32


def create_secret(root: Path) -> None:
    (root / SECRET_FILE).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(root / SECRET_FILE, f"{secrets.token_hex(32)}\n".encode())


def own_secret(root: Path) -> str | None:
    path = root / SECRET_FILE
    if not path.is_file():
        return None
    try:
        secret = decode_text(path.read_bytes())[0].strip()
    except ValueError as error:
        raise CourseError(f"{path} cannot be read: {error}.") from error
    if len(secret) < _LEAST_LENGTH:
        raise CourseError(f"{path} is damaged: it is too short to be a secret. Put your copy back.")
    return secret


def derived(secret: str, purpose: str) -> bytes:
    """The result gives away neither the secret nor what is derived for another purpose."""
    return hmac.digest(secret.encode(), purpose.encode(), "sha256")


def secret_random(purpose: str) -> Random:
    """The numbers are always the same in this course, and students cannot predict them."""
    return Random(derived(own_secret(current_course().root) or PUBLIC_SECRET, purpose))
