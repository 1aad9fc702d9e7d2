"""Measure the `evalharness` command: overhead beside inspect-ai, start, growth and throughput.

    python benchmarks/harness_speed.py --inspect-python PATH [overhead start growth throughput]

Exits with 1 when a target is missed. Needs macOS or Linux, for the CPU time of child processes.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

COMMAND = (sys.executable, "-m", "evalharness", "run")
ECHO_MODEL = ("--provider", "builtins:str")
PEER = Path(__file__).resolve().with_name("harness_inspect_peer.py")
PARTS = ("overhead", "start", "growth", "throughput")
SERVER_SECONDS = 0.2
CONCURRENCY = 16


@dataclass(frozen=True)
class Timing:
    cpu: float
    wall: float
    printed: str


def timed(*command: str | Path) -> Timing:
    before, start = os.times(), time.perf_counter()
    # No real key may reach the benchmark's server.
    environment = {name: value for name, value in os.environ.items() if "API_KEY" not in name}
    printed = subprocess.check_output(command, encoding="utf-8", env=environment)
    wall, after = time.perf_counter() - start, os.times()
    user = after.children_user - before.children_user
    return Timing(user + after.children_system - before.children_system, wall, printed)


def write_suite(folder: Path, size: int) -> Path:
    """An echo of the input passes nine cases in ten."""
    cases = [
        {
            "id": f"case-{number}",
            "split": "dev" if number < size else "holdout",
            "category": f"category-{number % 8}",
            "input": f"Ticket {number}: the invoice for my order is missing. Can you resend it?",
            "success_criteria": ["Mentions the subject."],
            "grader": {"type": "substring", "value": "refund" if number % 10 == 9 else "invoice"},
            "source": "benchmark",
        }
        for number in range(size + 1)
    ]
    path = folder / f"suite-{size}.json"
    path.write_text(json.dumps({"dataset_version": "1", "cases": cases}), encoding="utf-8")
    return path


def check_passed(passed: int, size: int) -> None:
    if passed != size - size // 10:
        sys.exit(f"A run of {size} cases passed {passed}, so its time means nothing.")


def ours(folder: Path, size: int, *model: str) -> Timing:
    report = folder / "report.json"
    report.unlink(missing_ok=True)
    options = ("--dataset", write_suite(folder, size), "--save-report", report)
    timing = timed(*COMMAND, *options, *(model or ECHO_MODEL))
    check_passed(json.loads(report.read_text(encoding="utf-8"))["passed"], size)
    return timing


def theirs(folder: Path, size: int, python: Path) -> Timing:
    timing = timed(python, PEER, write_suite(folder, size), folder / "logs")
    check_passed(json.loads(timing.printed)["passed"], size)
    return timing


def overhead(folder: Path, python: Path) -> bool:
    theirs(folder, 1, python)  # Fills the caches, which a first run would be charged for.
    size = 5000
    our_start, our_run = ours(folder, 1), ours(folder, size)
    peer_start, peer_run = theirs(folder, 1, python), theirs(folder, size, python)
    peer = f"inspect-ai {json.loads(peer_run.printed)['version']}"
    for name, one, many in (("evalharness", our_start, our_run), (peer, peer_start, peer_run)):
        print(
            f"{name}: {1000 * many.cpu / size:.2f} ms CPU per case at {size:,} cases, start "
            f"included; a one-case run takes {one.cpu:.2f} s CPU and {one.wall:.2f} s"
        )
    ratio = peer_run.cpu / our_run.cpu
    print(f"overhead: 1/{ratio:.0f} of the peer's CPU (target: at most 1/40)")
    return ratio >= 40


def start() -> bool:
    timings = [timed(*COMMAND) for _ in range(7)]
    wall = statistics.median(timing.wall for timing in timings)
    cpu = statistics.median(timing.cpu for timing in timings)
    print(f"start: a run with no options takes {wall:.2f} s, {cpu:.2f} s CPU (target: under 1 s)")
    return wall < 1


def growth(folder: Path) -> bool:
    def cpu(size: int) -> float:
        return statistics.median(ours(folder, size).cpu for _ in range(3))

    fixed = cpu(1)
    per_case = {size: (cpu(size) - fixed) / size for size in (5000, 20_000, 50_000)}
    listed = ", ".join(f"{1000 * cost:.2f} at {size:,}" for size, cost in per_case.items())
    ratio = per_case[50_000] / per_case[5000]
    print(f"growth: ms CPU per case, start excluded: {listed}; ratio {ratio:.2f} (target: 1.5)")
    return ratio <= 1.5


class SlowEcho(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    arrivals: list[float] = []

    def do_POST(self) -> None:
        self.arrivals.append(time.perf_counter())
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": request["messages"][-1]["content"]}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        time.sleep(SERVER_SECONDS)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet."""


class BusyServer(ThreadingHTTPServer):
    request_queue_size = 4 * CONCURRENCY


def throughput(folder: Path) -> bool:
    size = 5000
    with BusyServer(("127.0.0.1", 0), SlowEcho) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        model = ("--provider", "openai", "--model", "echo", "--base-url", url)
        timing = ours(folder, size, *model, "--concurrency", str(CONCURRENCY))
        server.shutdown()
    ideal = size * SERVER_SECONDS / CONCURRENCY
    requesting = max(SlowEcho.arrivals) - min(SlowEcho.arrivals) + SERVER_SECONDS
    print(
        f"throughput: {ideal / timing.wall:.1%} of ideal for the whole command (target: 90%), "
        f"{ideal / requesting:.1%} from first request to last reply; "
        f"{1000 * timing.cpu / size:.1f} ms CPU per case, SDK included"
    )
    return ideal / timing.wall >= 0.9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--inspect-python", type=Path, help="a Python that has inspect-ai")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    if "overhead" in parts and not arguments.inspect_python:
        parser.error("the overhead part needs --inspect-python")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measures: dict[str, Callable[[], bool]] = {
            "overhead": lambda: overhead(folder, arguments.inspect_python),
            "start": start,
            "growth": lambda: growth(folder),
            "throughput": lambda: throughput(folder),
        }
        missed = [part for part in parts if not measures[part]()]
    if missed:
        sys.exit(f"Missed the target for: {', '.join(missed)}")


if __name__ == "__main__":
    main()
