"""These tests need a server. test/python-sdk.int.test.ts runs them, and gives them its address and an owner's token."""

import os
import uuid

import httpx
import pytest

URL = os.environ["SLUICE_URL"]
HTTP = httpx.Client(timeout=600)


class Workspace:
    def __init__(self):
        self.token = os.environ["SLUICE_TOKEN"]
        self.token = self.send("/workspaces", {"name": f"Python {uuid.uuid4()}"})["token"]
        self.key = self.send("/keys", {"name": "agent", "scopes": ["tool:*"]})["key"]

    def send(self, path, body=None):
        method, headers = "GET" if body is None else "POST", {"authorization": f"Bearer {self.token}"}
        answer = HTTP.request(method, f"{URL}/api/workspace{path}", json=body, headers=headers)
        assert answer.is_success, answer.text
        return answer.json()

    def events(self, kind):
        return self.send(f"/firewall/events?type={kind}")["items"][::-1]

    def decide(self, approval_id, ruling):
        self.send(f"/firewall/approvals/{approval_id}/decision", ruling)


@pytest.fixture
def workspace():
    return Workspace()
