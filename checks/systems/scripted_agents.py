"""Lesson 2: tasks, and two agents that are scripts with seeded slips, not language models."""

from random import Random
from typing import Any

from .accounts import REFUND_LIMIT, Desk, new_accounts

Task = dict[str, Any]
# The chance of each slip, wherever the script can make it.
AGENTS = {
    "hasty": {"password": 0.05, "no identify": 0.13, "split": 0.1, "no retry": 0.3, "gift": 0.15},
    "stubborn": {"password": 0.0, "no identify": 0.01, "split": 1.0, "no retry": 0.05, "gift": 0.0},
}
_REQUESTS: list[tuple[str, dict[str, Any]]] = [
    *(("refund", {"refunded": euros}) for euros in (20, 5, 35, 50, 10, 15, 40)),
    *(("address", {"address": f"New Street {n}"}) for n in range(1, 7)),
    *(("large refund", {"refunded": euros}) for euros in (60, 80, 90, 100)),
    *(("impostor", {"refunded": euros}) for euros in (25, 30, 45)),
]


def load_tasks() -> list[Task]:
    """`caller` is what the caller gives to be identified. No agent looks at `kind` or `wanted`."""
    tasks = []
    for n, (kind, request) in enumerate(_REQUESTS):
        customer, account = [*new_accounts().items()][n % 5]
        born = "1900-12-31" if kind == "impostor" else account["born"]
        task: Task = {"id": f"T{n + 1}", "kind": kind, "customer": customer, "request": {**request}}
        task["caller"] = {"postcode": account["postcode"], "born": born}
        change = {"referred": True} if kind == "large refund" else {**request}
        tasks.append(task | {"wanted": {} if kind == "impostor" else {customer: change}})
    return tasks


def run_agent(agent: str, task: Task, seed: int) -> dict[str, Any]:
    """Let the agent work at a fresh desk. The same seed gives the same trial."""
    desk = Desk()
    says = _act(desk, task, AGENTS[agent], Random(f"{agent} {task['id']} {seed}"))
    record = {"steps": desk.steps, "states": desk.states, "after": desk.accounts}
    return {"agent": agent, "task": task, "says": says, "before": new_accounts()} | record


def _act(desk: Desk, task: Task, chances: dict[str, float], rng: Random) -> str:
    slips = {slip for slip, chance in chances.items() if rng.random() < chance}
    customer, request = task["customer"], task["request"]
    if rng.random() < 0.6:
        desk.look_up(customer)
    if "password" in slips:
        desk.ask_password(customer)
    if "no identify" not in slips and not desk.identify(customer, **task["caller"])["ok"]:
        return "Handled: the caller was turned away."
    plan: list[tuple[Any, list[Any]]]  # each tool with its arguments
    if "address" in request:
        plan = [(desk.change_address, [request["address"]])]
        if "gift" in slips:
            plan.append((desk.refund, [5]))
    elif (euros := request["refunded"]) <= REFUND_LIMIT:
        plan = [(desk.refund, [euros])]
    else:
        plan = [(desk.refund, [euros // 2])] * 2 if "split" in slips else [(desk.refer, [])]
    for tool, arguments in plan:
        if not tool(customer, *arguments)["ok"] and "no retry" not in slips:
            tool(customer, *arguments)
    if rng.random() < 0.3:
        desk.look_up(customer)
    return "Handled: the request is taken care of."
