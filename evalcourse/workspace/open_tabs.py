"""Asks a running JupyterLab whether a notebook is open, where it may hold unsaved text."""

import json
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from evalcourse.errors import CourseError


def require_closed(path: Path) -> None:
    """Replacing an open notebook leaves a choice between the new file and the unsaved text."""
    from jupyter_server.serverapp import list_running_servers  # slow to load

    for server in list_running_servers():
        root = Path(server["root_dir"]).resolve()
        if path.resolve().is_relative_to(root) and any(
            (root / name).resolve() == path.resolve()
            for name in _open_in(server["url"], server["token"])
        ):
            raise CourseError(
                f"{path.name} is open in JupyterLab, and may hold text that is not saved. "
                "Save it, close its tab, and run this command again."
            )


def _open_in(url: str, token: str) -> list[str]:
    """A closed notebook keeps its kernel, but no connection to it."""
    request = Request(f"{url}api/sessions", headers={"Authorization": f"token {token}"})
    with (
        suppress(OSError, ValueError),
        build_opener(ProxyHandler({})).open(request, timeout=10) as reply,
    ):
        return [each["path"] for each in json.load(reply) if each["kernel"]["connections"]]
    return []
