"""Asks a chat model through Ollama's own API, which, unlike `/v1`, can limit its threads."""

import json
import os
import shutil
import subprocess
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tools.record.plans import Plan
from tools.record.store import RecordError


class ChatModel:
    """A plan's model on an Ollama server, imported from its pinned revision when it is missing."""

    def __init__(self, plan: Plan, url: str, threads: int) -> None:
        self.plan = plan
        self.url = url.rstrip("/")
        self.threads = threads
        self.settings = plan.settings
        self.runtime = f"Ollama {self._call('version')['version']}"
        name = plan.model.rpartition("/")[2]
        self.tag = f"{name}:{plan.revision[:12]}-{plan.settings['quantization']}".lower()
        if self.tag not in {model["name"].lower() for model in self._call("tags")["models"]}:
            self._import_weights()

    def ask(self, text: str) -> dict[str, str]:
        request = {
            "model": self.tag,
            "stream": False,
            "format": self.settings["schema"],
            "messages": [
                {"role": "system", "content": self.plan.prompt},
                {"role": "user", "content": text},
            ],
            "options": {
                "temperature": self.settings["temperature"],
                "seed": self.settings["seed"],
                "num_predict": self.settings["max_tokens"],
                "num_ctx": 1024,
                "num_thread": self.threads,
            },
        }
        answer = self._call("chat", request)
        return {"reply": answer["message"]["content"], "finish": answer["done_reason"]}

    def _import_weights(self) -> None:
        ollama = shutil.which("ollama")
        if ollama is None:
            raise RecordError(f"Importing {self.plan.model} needs the `ollama` program on PATH.")
        snapshot = import_module("huggingface_hub").snapshot_download(
            self.plan.model,
            revision=self.plan.revision,
            allow_patterns=["*.json", "*.safetensors", "*.txt"],
        )
        with tempfile.TemporaryDirectory() as scratch:
            # The hub's cache is made of symlinks; Ollama gets plain files.
            folder = Path(shutil.copytree(snapshot, Path(scratch) / "model"))
            (folder / "Modelfile").write_text("FROM .\n", encoding="utf-8")
            command = [ollama, "create", self.tag, "--quantize", self.settings["quantization"]]
            environment = os.environ | {"OLLAMA_HOST": self.url}
            if subprocess.run(command, cwd=folder, env=environment).returncode:
                raise RecordError(f"Ollama could not import {self.plan.model}; see above.")

    def _call(self, endpoint: str, body: dict[str, Any] | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode("utf-8")
        try:
            request = Request(
                f"{self.url}/api/{endpoint}", data, {"Content-Type": "application/json"}
            )
            with urlopen(request, timeout=600) as response:
                return json.load(response)
        except HTTPError as error:
            reason = error.read().decode("utf-8", "replace")
            raise RecordError(f"Ollama answered {error.code}: {reason}") from error
        except (OSError, ValueError) as error:
            raise RecordError(f"No answer from Ollama at {self.url}: {error}") from error
