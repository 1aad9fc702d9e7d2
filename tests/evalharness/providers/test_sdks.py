"""What a student's install, which has no SDK, can do and what it is told."""

import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from evalharness import HarnessError, connect
from evalharness.providers.sdks import SDKS


def test_the_named_versions_are_the_projects():
    stated = {Requirement(text) for text in metadata.requires("evalcourse")}
    assert {Requirement(text) for text in SDKS.values()} <= stated


@pytest.mark.parametrize(("provider", "sdk"), [("ollama", "openai"), ("anthropic", "anthropic")])
def test_a_missing_sdk_names_the_one_command(monkeypatch, provider, sdk):
    monkeypatch.setitem(sys.modules, sdk, None)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    with pytest.raises(HarnessError, match=f'-m pip install "{SDKS[sdk]}"'):
        connect(provider, base_url="http://127.0.0.1:1")
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    with pytest.raises(HarnessError, match=f'`%pip install "{SDKS[sdk]}"` in a new cell'):
        connect(provider, base_url="http://127.0.0.1:1")
