"""The `evalharness run` command."""

from pathlib import Path
from typing import Annotated

from evalharness import runner
from evalharness.commands.choosing import DAY, choose_judge, choose_model, default_concurrency
from evalharness.commands.options import option
from evalharness.commands.outcome import conclude, progress_bar, resume_advice
from evalharness.datasets.cases import load_dataset
from evalharness.errors import HarnessError, check_range
from evalharness.providers.connection import DEFAULT_TIMEOUT
from evalharness.text import read_text

_MODEL, _GENERATION, _JUDGE, _SAVING = "Model", "Generation", "Judge", "Report and gates"


def run(
    dataset: Annotated[Path | None, option("JSON, JSONL or CSV. Default: a sample.")] = None,
    split: Annotated[str, option("dev, holdout or all.")] = "dev",
    trials: Annotated[int, option("Attempts per case, 1 to 20.")] = 1,
    limit: Annotated[int | None, option("Run only the first cases, as a cheap try.")] = None,
    provider: Annotated[
        str | None,
        option("ollama, openai, anthropic or module:function. Default: a test double.", _MODEL),
    ] = None,
    model: Annotated[str | None, option("Default: $MODEL, or the provider's.", _MODEL)] = None,
    base_url: Annotated[str | None, option("The server's address.", _MODEL)] = None,
    system_prompt: Annotated[Path | None, option("A text file.", _MODEL)] = None,
    prompt: Annotated[
        Path | None, option("A template for the user message, with {{input}} in it.", _MODEL)
    ] = None,
    concurrency: Annotated[
        int | None, option("Requests at once. Default: 4 for openai and anthropic, or 1.", _MODEL)
    ] = None,
    timeout: Annotated[float, option("Seconds per try; 0 for no limit.", _MODEL)] = DEFAULT_TIMEOUT,
    max_retries: Annotated[int, option("Retries of a failed request.", _MODEL)] = 2,
    temperature: Annotated[float | None, option("0 to 2.", _GENERATION)] = None,
    top_p: Annotated[float | None, option("0 to 1.", _GENERATION)] = None,
    max_tokens: Annotated[int | None, option("Thinking included.", _GENERATION)] = None,
    seed: Annotated[int | None, option("Not for anthropic.", _GENERATION)] = None,
    reasoning_effort: Annotated[
        str | None, option("Such as none, low or high. Default for ollama: none.", _GENERATION)
    ] = None,
    json_schema: Annotated[
        Path | None, option("A file with a schema that constrains the output.", _GENERATION)
    ] = None,
    judge_provider: Annotated[str | None, option("Needed for llm_judge cases.", _JUDGE)] = None,
    judge_model: Annotated[str | None, option("The judge's model.", _JUDGE)] = None,
    judge_base_url: Annotated[
        str | None, option("Default: --base-url, if the provider is the same.", _JUDGE)
    ] = None,
    save_report: Annotated[
        Path | None, option("Write the JSON report; lets a run resume.", _SAVING)
    ] = None,
    retry_errors: Annotated[
        bool, option("Redo only the saved report's errors.", _SAVING, flag="--retry-errors")
    ] = False,
    prices: Annotated[
        tuple[float, float] | None, option("Per million tokens.", _SAVING, "IN OUT")
    ] = None,
    judge_prices: Annotated[
        tuple[float, float] | None, option("The same for the judge.", _SAVING, "IN OUT")
    ] = None,
    baseline: Annotated[Path | None, option("An earlier report to compare with.", _SAVING)] = None,
    fail_under: Annotated[float | None, option("Exit 1 below this rate, 0 to 1.", _SAVING)] = None,
    fail_on_regression: Annotated[
        bool, option("Exit 1 if any case got worse.", _SAVING, flag="--fail-on-regression")
    ] = False,
) -> None:
    """Run a model on a dataset and grade its answers."""
    check_range("--fail-under", fail_under, 0, 1)
    check_range("--timeout", timeout, 0, DAY)
    if fail_on_regression and baseline is None:
        raise HarnessError("--fail-on-regression needs a --baseline to compare with.")
    cases = load_dataset(dataset)
    settings = {
        "base_url": base_url,
        "system_prompt": system_prompt and _read_prompt(system_prompt, "system prompt"),
        "json_schema": json_schema and read_text(json_schema, "schema"),
        "temperature": temperature,
        "top_p": top_p,
        "max_tokens": max_tokens,
        "seed": seed,
        "reasoning_effort": reasoning_effort,
    }
    tested = choose_model(provider, model, settings, timeout, max_retries)
    if judge_base_url is None and judge_provider == provider:
        judge_base_url = base_url
    judge = choose_judge(judge_provider, judge_model, judge_base_url, timeout, max_retries)
    files = {"system_prompt": system_prompt, "prompt": prompt}
    with resume_advice(save_report), progress_bar() as on_progress:
        report = runner.run(
            cases,
            tested,
            split=split,
            trials=trials,
            limit=limit,
            prompt=_read_prompt(prompt, "prompt") if prompt else None,
            prompt_files={name: file.name for name, file in files.items() if file},
            baseline=baseline,
            judge=judge,
            concurrency=default_concurrency(provider) if concurrency is None else concurrency,
            save_report=save_report,
            retry_errors=retry_errors,
            prices=prices,
            judge_prices=judge_prices,
            on_progress=on_progress,
        )
    conclude(report, save_report, fail_under, fail_on_regression)


def _read_prompt(path: Path, what: str) -> str:
    if not (prompt := read_text(path, what).strip()):
        raise HarnessError(f"The {what} {path} is empty.")
    return prompt
