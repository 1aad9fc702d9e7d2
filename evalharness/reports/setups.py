"""How a run was set up, in words, and where two runs differ in that."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

_NOT_RECORDED = "not recorded"
_HASH_SHOWN = 12
_PROMPTS = (
    ("System prompt", "prompt_hash", "system_prompt"),
    ("Prompt template", "template_hash", "prompt"),
)


class Row(NamedTuple):
    label: str
    before: str
    after: str
    differs: bool


def setup_of(report: Mapping[str, Any], with_files: bool = True) -> dict[str, str]:
    """Describe a run by label. A baseline may lack any of this, or hold anything in its place."""
    found = {key.title(): _text(report[key]) for key in ("model", "provider") if key in report}
    files = _mapping(report.get("prompt_files")) if with_files else {}
    for label, key, option in _PROMPTS:
        if report.get(key):
            short = f"hash {_text(report[key])[:_HASH_SHOWN]}"
            found[label] = f"{files[option]} ({short})" if option in files else short
        elif "prompt_hash" in report:
            found[label] = "none"
    found |= {name: _text(value) for name, value in _mapping(report.get("settings")).items()}
    if "trial_count" in report:
        found["Trials"] = _text(report["trial_count"])
    if judge := _mapping(report.get("judge")):
        found |= {f"Judge {k.lower()}": v for k, v in setup_of(judge).items() if v != "none"}
    return found


def side_by_side(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Row]:
    """A renamed prompt file is no difference, and neither is what one report does not record."""
    shown = [setup_of(run) for run in (old, new)]
    compared = [setup_of(run, with_files=False) for run in (old, new)]
    blanks = ["not set" if "settings" in run else _NOT_RECORDED for run in (old, new)]
    rows = []
    for label in shown[0] | shown[1]:
        before, after = (side.get(label, blank) for side, blank in zip(shown, blanks, strict=True))
        known = _NOT_RECORDED not in (before, after)
        differs = known and compared[0].get(label) != compared[1].get(label)
        rows.append(Row(label, before, after, differs))
    return rows


def _mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    # The command gives 0.0 where Python may give 0.
    return json.dumps(value, ensure_ascii=False, default=str).removesuffix(".0")
