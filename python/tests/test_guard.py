"""What is particular to Python. The rest is in test_scenarios.py."""

import asyncio
import enum
import inspect
import pickle
import sqlite3
import uuid
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from conftest import URL

from sluice import CallRefused, Sluice, guard


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


@dataclass
class Payee:
    name: str
    since: date


@pytest.fixture
def sluice(workspace):
    tools = [{"tool_id": "lookup", "risk_tier": "read_only"}, {"tool_id": "pay", "risk_tier": "financial"}]
    workspace.send("/firewall/tools/import", {"tools": tools})
    return Sluice(URL, workspace.key)


def test_rules_see_every_argument_by_name_and_the_function_gets_its_own_types(workspace, sluice):
    class Books:
        @guard(sluice=sluice, ignore="database")
        def lookup(self, name, /, database, *more, limit=5, **rest):
            """Looks it up."""
            return name, database, more, limit, rest, datetime(2030, 1, 2)

    database, rest = sqlite3.connect(":memory:"), {"on": date(2030, 1, 2), "path": Path("a"), "id": 2**63 + 1}
    assert Books().lookup("Ada", database, 1, 2, **rest) == ("Ada", database, (1, 2), 5, rest, datetime(2030, 1, 2))
    [event] = workspace.events("decision")
    judged = workspace.send(f"/firewall/events/{event['id']}")["arguments"]
    assert judged == {"name": "Ada", "more": [1, 2], "limit": 5, "on": "2030-01-02", "path": "a", "id": str(2**63 + 1)}
    assert event["result"]["outcome"] == "ok"
    assert Books.lookup.__doc__ == "Looks it up."
    assert "limit" in inspect.signature(Books.lookup).parameters


def test_an_edit_arrives_in_the_types_that_were_given_and_a_change_during_the_wait_does_not(workspace, sluice):
    notes, reference = ["first"], uuid.uuid4()

    def approve(approval):
        notes.append("later")
        edit = {"amount": 90.1, "speed": "slow", "payee": {"name": "Ada", "since": "2020-05-06"}}
        arguments = {**edit, "notes": ["first"], "reference": str(reference)}
        workspace.decide(approval["id"], {"decision": "approve", "arguments": arguments})

    @guard(sluice=sluice, on_hold=approve)
    def pay(amount, speed, payee, notes, reference):
        return amount, speed, payee, notes, reference

    paid = pay(Decimal("900.10"), Speed.FAST, Payee("Ada", date(2020, 1, 1)), notes, reference)
    assert paid == (Decimal("90.1"), Speed.SLOW, Payee("Ada", date(2020, 5, 6)), ["first"], reference)


def test_tasks_keep_their_own_runs_and_give_each_prompt_once(workspace, sluice):
    @guard
    async def lookup(number):
        return number

    async def converse(run_id):
        with sluice.run(f"Prompt of {run_id}", run_id=run_id):
            return await asyncio.gather(*(lookup(run_id) for _ in range(3)))

    async def both():
        return await asyncio.gather(converse("a"), converse("b"))

    # The second loop cannot use the first one's connections.
    assert asyncio.run(both()) == asyncio.run(both()) == [["a"] * 3, ["b"] * 3]
    assert sorted(event["run_id"] for event in workspace.events("decision")) == ["a"] * 6 + ["b"] * 6
    assert sorted(event["run_id"] for event in workspace.events("message")) == ["a", "b"]


def test_an_async_generator_is_judged_before_it_starts(sluice):
    async def pages():
        yield 1

    async def read(name):
        return [page async for page in guard(pages, name=name, sluice=sluice)()]

    assert asyncio.run(read("lookup")) == [1]
    with pytest.raises(CallRefused) as refusal:
        asyncio.run(read("wipe"))
    assert pickle.loads(pickle.dumps(refusal.value)).decision["reason_code"] == "unknown_tool"


def test_a_service_checks_a_receipt(sluice):
    receipt = sluice.evaluate("lookup", {"id": 10**18})["receipt"]
    assert sluice.verify_receipt(receipt, {"id": 10**18})["tool_name"] == "lookup"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: guard("crm.read"), r"write guard\(name='crm.read'\)"),
        (lambda: guard(lambda: 1), 'needs the option "name"'),
        (lambda: guard(print, timeout=1), 'no option "timeout"'),
        (lambda: guard(lambda db: 1, name="a")(object()), 'cannot judge "db".*"ignore"'),
    ],
)
def test_a_mistake_names_its_mend(mistake, message):
    with pytest.raises(TypeError, match=message):
        mistake()
