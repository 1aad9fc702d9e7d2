"""The data files and helper modules that lie beside the master notebooks."""

import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

_LEFT_OUT = shutil.ignore_patterns(".*", "*.ipynb", "*.pyc", "__pycache__", "feedback")


def copy_support_files(source: Path, folder: Path, private: Collection[Path]) -> None:
    def left_out(parent: str, names: list[str]) -> set[str]:
        unwanted = _LEFT_OUT(parent, names)
        return {n for n in names if n in unwanted or Path(parent, n).resolve() in private}

    shutil.copytree(source, folder, ignore=left_out, dirs_exist_ok=True)
    folder.chmod(0o700)


@contextmanager
def among_support_files(source: Path, home: Path, private: Collection[Path]) -> Iterator[None]:
    """Meanwhile this process works in a copy, which neither student code nor a later test sees."""
    with tempfile.TemporaryDirectory(dir=home, ignore_cleanup_errors=True) as folder:
        copy_support_files(source, Path(folder), private)
        before = set(sys.modules)
        sys.path.append(folder)
        try:
            with chdir(folder):
                yield
        finally:
            sys.path.remove(folder)
            sys.path_importer_cache.pop(folder, None)
            for name in sys.modules.keys() - before:
                if str(getattr(sys.modules[name], "__file__", "")).startswith(folder):
                    del sys.modules[name]
