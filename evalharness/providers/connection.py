"""Choose a provider's server, key and settings, and make a model of them."""

import hashlib
import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from evalharness.errors import HarnessError, ProviderError, check_range
from evalharness.graders.validation import checked_schema
from evalharness.models import Model
from evalharness.providers.sdks import require_sdk
from evalharness.redaction import split_secrets

PROVIDERS = ("ollama", "openai", "anthropic")
DEFAULT_TIMEOUT = 120.0

_DEFAULT_MODELS = {"ollama": "qwen3.5:4b", "anthropic": "claude-haiku-4-5-20251001"}
_SERVERS = {
    "ollama": ("OLLAMA_API_BASE", "http://localhost:11434/v1"),
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
}
_DEFAULT_SETTINGS: dict[str, dict[str, Any]] = {
    "ollama": {"reasoning_effort": "none"},  # On a laptop, thinking takes minutes per case.
    "openai": {},
    "anthropic": {"max_tokens": 4096},  # This API has no default of its own.
}


def connect(
    provider: str,
    model: str | None = None,
    *,
    base_url: str | None = None,
    system_prompt: str | None = None,
    json_schema: Mapping[str, Any] | None = None,
    temperature: float | None = None,
    top_p: float | None = None,
    max_tokens: int | None = None,
    seed: int | None = None,
    reasoning_effort: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    max_retries: int = 2,
) -> Model:
    """Return a function from input text to the answer of an ollama, openai or anthropic model.

    Nothing is sent until it is called. The answer holds no thinking text, and with `json_schema`
    the server constrains it to that schema. A call raises `RequestError` when that one request
    fails, and `ProviderError` when none can succeed. Keys come from the environment.
    """
    if provider not in PROVIDERS:
        raise HarnessError(f"Unknown provider {provider!r}; choose from {', '.join(PROVIDERS)}.")
    name = model or os.environ.get("MODEL", "").strip() or _DEFAULT_MODELS.get(provider)
    if not name:
        raise HarnessError("The openai provider has no default model; give --model or set MODEL.")
    if provider == "anthropic" and seed is not None:
        raise HarnessError("The anthropic provider takes no seed; leave it out.")
    check_range("temperature", temperature, 0, 2)
    check_range("top_p", top_p, 0, 1)
    check_range("max_tokens", max_tokens, 1, 10_000_000, whole=True)
    check_range("timeout", timeout, 0.001, 86_400)
    check_range("max_retries", max_retries, 0, 10, whole=True)
    try:
        schema = None if json_schema is None else checked_schema(json_schema)
    except ValueError as error:
        raise HarnessError(f"The schema for the output {error}.") from error
    given = {
        "temperature": temperature,
        "top_p": top_p,
        "max_tokens": max_tokens,
        "seed": seed,
        "reasoning_effort": reasoning_effort,
        "json_schema": schema,
    }
    settings = _DEFAULT_SETTINGS[provider] | {k: v for k, v in given.items() if v is not None}
    url = _server_url(provider, base_url)
    public_url, secrets = split_secrets(url)
    key = _api_key(provider, url)
    require_sdk(provider)
    from evalharness.providers.endpoint import Endpoint

    endpoint = Endpoint(provider, name, url, key, system_prompt, settings, timeout, max_retries)
    if provider == "anthropic":
        from evalharness.providers.anthropic_api import sender
    elif provider == "ollama":
        from evalharness.providers.ollama_api import sender
    else:
        from evalharness.providers.openai_api import sender
    send = sender(endpoint)
    if schema is not None:
        from evalharness.providers.constraint import held_to

        send = held_to(schema, send, provider)
    prompt_bytes = (system_prompt or "").encode("utf-8", "backslashreplace")
    return Model(
        send,
        provider,
        name,
        {"base_url": public_url, **settings},
        hashlib.sha256(prompt_bytes).hexdigest() if system_prompt else None,
        secrets=secrets,
    )


def _server_url(provider: str, base_url: str | None) -> str:
    variable, default = _SERVERS[provider]
    url = (base_url or os.environ.get(variable, "")).strip() or default
    if provider == "ollama" and "://" not in url:
        url = f"http://{url}"
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:  # The URL may hold a password, so it is not shown.
        raise HarnessError(f"The base URL (--base-url or {variable}) must look like {default}.")
    # Each SDK wants the version in another place, and people write it both ways.
    path = parts.path.rstrip("/")
    if provider != "openai":
        path = path.removesuffix("/v1") + ("/v1" if provider == "ollama" else "")
    return parts._replace(path=path).geturl()


def _api_key(provider: str, url: str) -> str:
    variable = f"{provider.upper()}_API_KEY"
    key = "" if provider == "ollama" else os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ProviderError(f"{variable} holds characters that no key has; copy the key again.")
    own_server = urlsplit(url).hostname == urlsplit(_SERVERS[provider][1]).hostname
    if not key and own_server and provider != "ollama":
        raise ProviderError(f"Set the environment variable {variable} to your API key.")
    return key or "no-key"  # Local servers need none, but the SDKs insist.
