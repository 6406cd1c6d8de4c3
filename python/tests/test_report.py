import io
import json
from datetime import date
from decimal import Decimal

import httpx
import pytest

from sluice import Sluice

CIRCLE = {"note": "words"}
CIRCLE["self"] = [CIRCLE]


class Page:
    def __init__(self):
        self.body = "words"


class Broken:
    def __str__(self):
        raise RuntimeError


def reported(output):
    bodies = []

    def network(request):
        bodies.append(json.loads(request.content))
        return httpx.Response(200, json={})

    Sluice("http://sluice.test", "key", http={"transport": httpx.MockTransport(network)}).report("dec_1", output=output)
    return bodies[0]


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (b"words", "words"),
        ("half a pair: \ud83d", "half a pair: \ud83d"),
        ({date(2030, 1, 2): {Decimal("1.50")}, 3: float("nan")}, '{"2030-01-02": [1.5], "3": "nan"}'),
        ({"page": b"words", "image": b"\xff\xd8"}, '{"page": "words", "image": null}'),
        ([ValueError("words"), Page()], '["words", {"body": "words"}]'),
        (CIRCLE, '{"note": "words", "self": [null]}'),
    ],
    ids=["bytes", "surrogate", "keys", "binary", "objects", "circle"],
)
def test_the_text_of_a_result_is_reported(output, text):
    assert reported(output) == {"decision_id": "dec_1", "output": text}


@pytest.mark.parametrize("output", [iter(["words"]), {"file": io.StringIO("words")}, httpx.Response(200), Broken()])
def test_what_cannot_be_read_is_reported_as_unread(output):
    assert reported(output)["truncated"] is True
