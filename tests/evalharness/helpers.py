"""Small datasets, and a loopback server that speaks each provider's format."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def case(name, split="dev", grader="exact", value="yes", **other):
    return {
        "id": name,
        "split": split,
        "category": "accuracy",
        "input": f"question {name}",
        "success_criteria": ["CRITERION"],
        "grader": {"type": grader, "value": value},
        "source": "test",
        **other,
    }


def dataset(*cases, version="v1"):
    cases = cases or (case("a"), case("b"), case("c"))
    return {"dataset_version": version, "cases": [*cases, case("held", "holdout")]}


def write_json(path, content):
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


class Spy:
    """A model that gives its replies in turn, the last one for ever, and raises exceptions."""

    def __init__(self, *replies):
        self.replies = replies or ("yes",)
        self.calls = []

    def __call__(self, text):
        reply = self.replies[min(len(self.calls), len(self.replies) - 1)]
        self.calls.append(text)
        if isinstance(reply, BaseException):
            raise reply
        return reply


@dataclass
class Answer:
    text: str | None = "yes"
    status: int = 200
    finish: str = "complete"
    thinking: str | None = None
    usage: bool = True
    hang: bool = False
    drop: bool = False
    raw: str | None = None
    message: dict = field(default_factory=dict)
    body: dict | None = None  # replaces the whole reply
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})
    trickle: bool = False

    def as_openai(self):
        finish = {"complete": "stop", "truncated": "length", "refused": "content_filter"}
        message = {"role": "assistant", "content": self.text, "reasoning": self.thinking}
        choice = {"message": message | self.message, "finish_reason": finish[self.finish]}
        usage = {"prompt_tokens": 10, "completion_tokens": 2} if self.usage else None
        return {"choices": [choice], "usage": usage}

    def as_ollama(self):
        message = {"role": "assistant", "content": self.text, "thinking": self.thinking}
        reason = {"complete": "stop", "truncated": "length"}[self.finish]
        usage = {"prompt_eval_count": 10, "eval_count": 2} if self.usage else {}
        return {"message": message | self.message, "done": True, "done_reason": reason, **usage}

    def as_anthropic(self):
        finish = {"complete": "end_turn", "truncated": "max_tokens", "refused": "refusal"}
        content = [{"type": "thinking", "thinking": self.thinking}] if self.thinking else []
        content += [] if self.text is None else [{"type": "text", "text": self.text}]
        usage = {"input_tokens": 3, "cache_read_input_tokens": 7, "output_tokens": 2}
        return {
            "type": "message",
            "content": content,
            "stop_reason": finish[self.finish],
            "usage": usage | {"cache_creation_input_tokens": None} if self.usage else None,
        }


class Server(ThreadingHTTPServer):
    """Gives its `answers` in turn, the last one for ever, and keeps every request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = [Answer()]
        self.requests = []
        self.lock = threading.Lock()
        self.hanging = threading.Event()
        self.closing = threading.Event()
        self.hung_up = threading.Semaphore(0)

    def inputs(self):
        return [request["body"]["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
            answers = self.server.answers
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer.hang:
            self.server.hanging.set()
            self.server.closing.wait()
        if answer.hang or answer.drop:
            return
        if answer.trickle:
            return self.trickle()
        if answer.body:
            content = answer.body
        elif "/api/chat" in self.path:
            content = answer.as_ollama() if answer.status == 200 else {"error": answer.text}
        elif answer.status != 200:
            content = {"error": {"message": answer.text}}
        else:
            content = answer.as_anthropic() if "/messages" in self.path else answer.as_openai()
        data = (answer.raw or json.dumps(content)).encode()
        with suppress(OSError):
            self.send_response(answer.status)
            self.send_header("Content-Type", "text/html" if answer.raw else "application/json")
            self.send_header("Content-Length", str(len(data)))
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def trickle(self):
        try:
            self.send_response(200)
            self.end_headers()
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
        except OSError:
            self.server.hung_up.release()

    def log_message(self, *_):
        pass
