"""The providers' own libraries. They are large, so a student's install comes without them."""

import importlib.util
import shlex
import sys

from evalharness.errors import HarnessError

SDKS = {"anthropic": "anthropic>=2.25,<3", "openai": "openai>=3.76,<4"}


def require_sdk(provider: str) -> None:
    name = provider if provider in SDKS else "openai"  # It makes Ollama's requests too.
    if importlib.util.find_spec(name):
        return
    if "ipykernel" in sys.modules:
        where, pip = "in a new cell", "%pip"
    elif sys.platform == "win32":
        where, pip = "in PowerShell", f'& "{sys.executable}" -m pip'
    else:
        where, pip = "in a terminal", f"{shlex.quote(sys.executable)} -m pip"
    raise HarnessError(
        f"The {provider} provider needs the package {name}, which is not installed. "
        f'Run `{pip} install "{SDKS[name]}"` {where}, and try again.'
    )
