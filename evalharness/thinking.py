"""Tell a model's answer from the thinking that a server left in its output."""

import re

Markers = tuple[str, str]  # what opens a block of thinking, and what closes it

# As patterns. They follow the reasoning parsers of vLLM, SGLang and llama.cpp.
_PAIRS = (
    ("(?i:<think>)", "(?i:</think>)"),  # DeepSeek, Qwen, GLM and most others
    ("(?i:<thinking>)", "(?i:</thinking>)"),
    ("<thought>", "</thought>"),  # EXAONE Deep
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),  # MiniMax
    (r"\[THINK\]", r"\[/THINK\]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Cohere
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThoughts
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    (r"<\|channel>thought", r"<channel\|>"),  # Gemma
)
# The opening words of these also occur in answers, so they count only at the very start.
_PREAMBLES = (
    r"<reasoning>.*?(?:</reasoning>|\Z)",
    r"analysis.*?assistantfinal",  # gpt-oss, from a server that drops special tokens
    r"Here(?: i|')s my thought process:.*?Here(?: i|')s my response:",  # Granite
)
# gpt-oss writes messages to channels, and only `final` is meant for the user.
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"
_OTHER_CHANNEL = rf"{_CHANNEL}(?!final).*?(?:<\|end\|>|(?={_CHANNEL})|\Z)"
_FINAL_CHANNEL = rf"{_CHANNEL}final.{{0,40}}?<\|message\|>"

_BLOCK = re.compile(
    "|".join([*(rf"{start}.*?(?:{end}|\Z)" for start, end in _PAIRS), _OTHER_CHANNEL]), re.DOTALL
)
_PREAMBLE = re.compile(rf"\s*(?:{'|'.join(_PREAMBLES)})", re.DOTALL)
_END = re.compile(
    "|".join([*(end for _, end in _PAIRS), _FINAL_CHANNEL, r"\[BEGIN FINAL RESPONSE\]"])
)
_AROUND_THE_ANSWER = re.compile(
    r"<\|(?:(?:START|END)_(?:RESPONSE|TEXT)|(?:begin|end)_of_solution|return|end)\|>"
    r"|\[END FINAL RESPONSE\]"
)


def answer_in(output: str | None, markers: Markers | None = None) -> str:
    """Return a model's output without its thinking and the white space around it.

    `markers` are those of a dataset, and count beside the known ones.
    """
    text = output or ""
    if markers:
        start, end = map(re.escape, markers)
        text = re.sub(rf"(?s){start}.*?(?:{end}|\Z)", "", text).rpartition(markers[1])[2]
    # Some chat templates open the block in the prompt, so that only its end is in the output.
    text = _END.split(_BLOCK.sub("", text))[-1]
    if preamble := _PREAMBLE.match(text):
        text = text[preamble.end() :]
    return _AROUND_THE_ANSWER.sub("", text).strip()
