import copy
import os
import uuid
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from typing import Any

from typing_extensions import Self, Unpack

from ._api import Api
from ._errors import SluiceError
from ._io import Awaiting, Blocking, complete
from ._memory import Memory
from ._receipts import ReceiptKeys
from ._transport import Connection
from ._types import ApprovalStatus, Arguments, CallContext, CallFields, Decision, ReceiptClaims, ResultFields, Role

_entered: ContextVar[tuple["Sluice", ...]] = ContextVar("sluice_entered", default=())


def _setting(given: str | None, option: str, variable: str) -> str:
    value = (os.environ.get(variable, "") if given is None else given).strip()
    if not value:
        raise SluiceError("not_configured", f'Set {variable}, or pass the option "{option}".')
    return value


class Sluice:
    """The agent API, on behalf of one key and, after `run`, of one run. `aio` has the same methods, to await.

    `receipts=False` skips receipts, and a key set is trusted in place of the one that the server publishes.
    `http` has arguments for httpx's clients, such as `verify` or `proxy`.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        context: CallContext | None = None,
        receipts: bool | dict[str, Any] = True,
        request_timeout: float = 10,
        retries: int = 3,
        http: Mapping[str, Any] | None = None,
    ) -> None:
        url, api_key = _setting(url, "url", "SLUICE_URL").rstrip("/"), _setting(api_key, "api_key", "SLUICE_API_KEY")
        keys = ReceiptKeys(None if isinstance(receipts, bool) else receipts)
        connection = Connection(url, api_key, request_timeout, retries)
        self.aio = Api(Awaiting(http or {}), connection, keys, receipts is not False, Memory(), context or {})
        self._blocking = Blocking(http or {})

    @property
    def context(self) -> CallContext:
        return self.aio.context

    def api(self, *, blocking: bool) -> Api:
        return replace(self.aio, io=self._blocking) if blocking else self.aio

    def run(self, prompt: str | None = None, **context: Unpack[CallContext]) -> Self:
        """A client for one task or conversation, with the user's words. Guarded calls under `with` belong to it."""
        run = copy.copy(self)
        run_id = context.get("run_id") or f"run_{uuid.uuid4()}"
        run.aio = replace(self.aio, context={**self.context, **context, "run_id": run_id}, prompt=prompt)
        return run

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        _entered.set(_entered.get()[:-1])

    def evaluate(
        self, tool_name: str, arguments: Arguments | str | None = None, **fields: Unpack[CallFields]
    ) -> Decision:
        return complete(self.api(blocking=True).evaluate(tool_name, arguments, **fields))

    def message(self, role: Role, content: str) -> None:
        complete(self.api(blocking=True).message(role, content))

    def report(self, decision_id: str, **result: Unpack[ResultFields]) -> None:
        complete(self.api(blocking=True).report(decision_id, **result))

    def approval(self, approval_id: str, wait: float = 0) -> ApprovalStatus:
        return complete(self.api(blocking=True).approval(approval_id, wait))

    def reply(self, approval_id: str, message: str) -> None:
        complete(self.api(blocking=True).reply(approval_id, message))

    def verify_receipt(self, receipt: str, arguments: Arguments) -> ReceiptClaims:
        return complete(self.api(blocking=True).verify_receipt(receipt, arguments))


@cache
def _from_environment() -> Sluice:
    return Sluice()


def client_for(given: Sluice | None) -> Sluice:
    """The client that was given, in the run that the program has entered unless it has one of its own."""
    entered = next(reversed(_entered.get()), None)
    if given is None:
        return entered or _from_environment()
    if given.aio.run_id or not entered or not entered.aio.run_id:
        return given
    return given.run(entered.aio.prompt, **entered.context)
