"""The data files and helper modules that lie beside the master notebooks."""

import shutil
from collections.abc import Collection
from pathlib import Path

_LEFT_OUT = shutil.ignore_patterns(".*", "*.ipynb", "*.pyc", "__pycache__", "feedback")


def copy_support_files(source: Path, folder: Path, private: Collection[Path]) -> None:
    def left_out(parent: str, names: list[str]) -> set[str]:
        unwanted = _LEFT_OUT(parent, names)
        return {n for n in names if n in unwanted or Path(parent, n).resolve() in private}

    shutil.copytree(source, folder, ignore=left_out, dirs_exist_ok=True)
    folder.chmod(0o700)
