import asyncio
import copy
import json
import threading
from pathlib import Path

import httpx
import pytest
from conftest import HTTP, URL

from sluice import Sluice, SluiceError, current_call, guard

SHARED = json.loads((Path(__file__).parents[2] / "test" / "sdk-scenarios.json").read_text(encoding="utf-8"))


class ToolError(Exception):
    code = None


def assert_matches(actual, expected):
    for name, value in expected.items():
        if isinstance(value, dict):
            assert_matches(actual[name], value)
        else:
            assert actual[name] == value


def make(call, sluice, is_async):
    output, ran, started = call.get("returns", "Done.") * call.get("repeated", 1), [], threading.Event()

    def act(arguments):
        ran.append(arguments)
        started.set()
        current_call().cost_usd = call.get("cost_usd")
        if "raises" in call:
            raise ToolError(call["raises"])
        return output

    def blocking(**arguments):
        return act(arguments) if "hangs" not in call else (act(arguments), threading.Event().wait())

    async def awaiting(**arguments):
        return act(arguments) if "hangs" not in call else (act(arguments), await asyncio.Event().wait())

    options = {"approval_timeout": call["timeout_seconds"]} if "timeout_seconds" in call else {}
    if "on_question" in call:
        options["on_question"] = lambda question, _: f"{question} {call['on_question']}"
    tool = guard(awaiting if is_async else blocking, name=call["tool"], sluice=sluice, **options)
    sent = call.get("arguments", {})
    try:
        assert (asyncio.run(tool(**sent)) if is_async else tool(**sent)) == output
        assert not {"code", "message"} & call.keys()
    except (SluiceError, ToolError) as error:
        failure = error
    else:
        failure = None
    if "hangs" in call:
        started.wait()
    assert next(iter(ran), None) == call.get("ran", sent)
    if failure:
        assert failure.code == call.get("code")
        assert call.get("message", "") in str(failure)
        assert "comment" not in call or failure.comment == call["comment"]
    if "then_reply" in call:
        sluice.reply(failure.decision["approval"]["id"], call["then_reply"])


@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
@pytest.mark.parametrize("scenario", SHARED["scenarios"], ids=lambda scenario: scenario["name"])
def test_scenario(workspace, scenario, is_async):
    workspace.send("/firewall/tools/import", {"tools": SHARED["tools"]})
    for rule in scenario.get("rules", []):
        workspace.send("/firewall/rules", {"label": "Rule", **rule})

    def network(request):
        route, *rest = request.url.path.split("/")[4:] or [""]
        faults = call.get("faults", {}).get(route)
        fault = faults.pop(0) if faults else None
        if fault == "down":
            raise httpx.ConnectError("Refused")
        if route == "approvals" and request.method == "GET" and call.get("rulings"):
            workspace.decide(rest[0], call["rulings"].pop(0))
        answer = HTTP.send(request)
        if fault == "lost":
            raise httpx.ReadError("Reset")
        return httpx.Response(answer.status_code, json={**answer.json(), **(fault or {})})

    options = {name: scenario[name] for name in ("retries", "receipts") if name in scenario}
    http = {"transport": httpx.MockTransport(network)}
    client = Sluice(f"{URL}/", scenario.get("key", workspace.key), http=http, **options)
    sluice = client.run(scenario.get("prompt"), user_id="u")
    for call in copy.deepcopy(scenario["calls"]):
        make(call, sluice, is_async)

    if "events" in scenario:
        for event, expected in zip(workspace.events("decision"), scenario["events"], strict=True):
            assert_matches(event, expected)
    if "thread" in scenario:
        [approval] = workspace.send("/firewall/approvals")["items"]
        thread = workspace.send(f"/firewall/approvals/{approval['id']}")["thread"]
        assert [step["text"] for step in thread] == scenario["thread"]
