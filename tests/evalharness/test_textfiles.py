import locale
import os
import stat
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from evalharness import textfiles
from evalharness.textfiles import assuming, decode_text, encoding_notes, write_atomically
from tests.helpers import run

WESTERN = "id;naam\r\n1;Zoë de Bruïne\r\n2;José Müller\r\n3;één café\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_western_text_is_read_in_every_encoding(encoding):
    assert decode_text(WESTERN.encode(encoding)) == (WESTERN, encoding)


@pytest.mark.parametrize(
    "text", ["é", "Zoë", "it’s “€5” – café…", "ÉMILE", "20°C ± 2", "Šárka", "£5"]
)
def test_short_windows_text_is_not_guessed_at(text):
    assert decode_text(text.encode("cp1252")) == (text, "cp1252")


NAMES = {
    "cp1250": "Łukasz Dvořák",
    "cp1251": "Иван Петров",
    "cp1253": "Νίκος",
    "cp1254": "Ayşe Yılmaz",
    "cp1255": "דוד",
    "cp1256": "محمد",
    "cp1257": "Jānis",
    "cp1258": "Đăng",
    "cp874": "สมชาย",
    "cp932": "山田 太郎",
    "cp936": "王伟",
    "cp949": "김민준",
    "cp950": "陳大文",
    "Latin-1": "Zoë",
    "macroman": "Zoë",
    "windows-1250": "Šťastný",
}


@pytest.mark.parametrize(("encoding", "name"), NAMES.items())
def test_the_assumed_encoding_reads_only_what_is_not_unicode(encoding, name):
    text = f'id,name\n1,"{name}"\n'
    with assuming(encoding):
        read, used = decode_text(text.encode(encoding))
        assert [decode_text(text.encode(each))[0] for each in ("utf-8", "utf-16")] == [text] * 2
    assert read == text
    assert f"{used}, which gives {name!r}" in encoding_notes("It", read, used, "")[0]
    assert decode_text(b"Zo\xeb") == ("Zoë", "cp1252")


def test_windows_assumes_its_own_code_page(monkeypatch):
    monkeypatch.setattr(textfiles, "_ON_WINDOWS", True)
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1251")
    assert decode_text("Иван".encode("cp1251")) == ("Иван", "cp1251")


@pytest.mark.parametrize("encoding", ["polish", "hex"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(ValueError, match="is no encoding, such as cp1250"), assuming(encoding):
        decode_text(b"a")


@pytest.mark.exhaustive
def test_the_command_takes_an_encoding_and_shows_a_sample(tmp_path):
    (tmp_path / "a.csv").write_bytes("q,a\nWho?,Dvořák\nWhat?,x\n".encode("cp1250"))
    command = ["import", "a.csv", "--input", "q", "--expected", "a", "--grader", "exact", "--out"]
    said = run("evalharness", *command, "wrong.json", cwd=tmp_path)
    assert "cp1252, which gives 'Dvoøák'" in said and "evalharness --encoding" in said
    run("evalharness", "--encoding", "cp1250", *command, "right.json", cwd=tmp_path)
    assert "Dvořák" in (tmp_path / "right.json").read_text("utf-8")


@settings(deadline=None, derandomize=True, database=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("20°C ± 2")
@example("# é")
@example("Ã© â€™")
@example("# -*- coding: cp1252 -*-\né")
def test_valid_utf8_is_never_taken_for_anything_else(text):
    for assumed in ("", "cp1251", "cp932", "cp936"):
        with assuming(assumed):
            assert decode_text(text.encode()) == (text, "utf-8")
    assert decode_text(text.encode("utf-8-sig")) == (text, "utf-8-sig")


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "abc".encode("utf-16")[:-1],
        WESTERN.encode("utf-16-le"),
        "フランスの首都はどこですか。".encode("shift_jis"),
    ],
)
def test_what_is_not_text_in_a_known_encoding_is_refused(data):
    with pytest.raises(ValueError, match="binary.*save it as UTF-8"):
        decode_text(data)


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path, monkeypatch):
    path = tmp_path / "report.json"
    write_atomically(path, b"old")

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="report.json"):
        write_atomically(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [(path.name, b"old")]


def test_windows_replaces_a_read_only_file_and_names_an_open_one(tmp_path, monkeypatch):
    path, replace, is_open = tmp_path / "grades.csv", Path.replace, False

    def as_on_windows(scratch, target):
        if is_open or not target.stat().st_mode & stat.S_IWRITE:
            raise PermissionError(13, "Access is denied")
        return replace(scratch, target)

    path.write_bytes(b"old")
    path.chmod(stat.S_IREAD)
    monkeypatch.setattr(textfiles, "_ON_WINDOWS", True)
    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_atomically(path, b"new")
    is_open = True
    with pytest.raises(PermissionError, match="has this file open, close it.*grades.csv"):
        write_atomically(path, b"newer")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]
    assert not path.stat().st_mode & stat.S_IWRITE
