import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import quote

from typing_extensions import Unpack

from ._errors import SluiceError
from ._io import Io
from ._memory import Memory
from ._output import reportable
from ._receipts import ReceiptKeys
from ._transport import Connection, send
from ._types import ApprovalStatus, Arguments, CallContext, CallFields, Decision, ReceiptClaims, ResultFields, Role
from ._values import as_argument


@dataclass(frozen=True)
class Api:
    """The agent API, for one key and perhaps one run."""

    io: Io
    connection: Connection
    keys: ReceiptKeys
    wants_receipts: bool
    memory: Memory
    context: CallContext
    prompt: str | None = None

    @property
    def run_id(self) -> str | None:
        return self.context.get("run_id")

    async def evaluate(
        self, tool_name: str, arguments: Arguments | str | None = None, **fields: Unpack[CallFields]
    ) -> Decision:
        """Asks for a verdict. The prompt and any unreported results go first, since the verdict may depend on them."""
        await self.tell([self.prompt or ""])
        for run_id, result in list(self.memory.unreported.values()):
            if run_id == self.run_id:
                await self._deliver(result)
        # As text, what a model got wrong in them is a denial that it can read, and not an HTTP error.
        text = arguments if isinstance(arguments, str) else json.dumps(as_argument(arguments or {}), ensure_ascii=False)
        call = {**self.context, **fields, "tool_name": tool_name, "arguments": text, "receipt": self.wants_receipts}
        return cast(Decision, await self._send("/evaluate", call))

    async def message(self, role: Role, content: str) -> None:
        """Gives the words that the run may trust."""
        await self._send("/messages", {"run_id": self.run_id, "role": role, "content": content})

    async def tell(self, words: Iterable[str]) -> None:
        """Gives the run those of the user's messages that it does not have yet."""
        for text in filter(None, words):
            mark = (self.run_id, hashlib.sha256(text.encode(errors="backslashreplace")).digest())
            async with self.io.lock(mark):
                if mark not in self.memory.told:
                    await self.message("user", text)
                    self.memory.told.add(mark)

    async def report(self, decision_id: str, **result: Unpack[ResultFields]) -> None:
        """Reports what a call returned. If Sluice is away this raises, and sends it before the next verdict."""
        await self._deliver({"decision_id": decision_id, **reportable(result)})

    async def approval(self, approval_id: str, wait: float = 0) -> ApprovalStatus:
        path = f"/approvals/{quote(approval_id, safe='')}?wait={wait}"
        return cast(ApprovalStatus, await self._send(path, wait=wait))

    async def reply(self, approval_id: str, message: str) -> None:
        """Answers an approver's question."""
        await self._send(f"/approvals/{quote(approval_id, safe='')}/reply", {"message": message})
        self.memory.asked.discard((self.run_id, approval_id))

    async def verify_receipt(self, receipt: str, arguments: Arguments) -> ReceiptClaims:
        """Gives the claims of a receipt that lets exactly these arguments run, and raises for any other."""
        return await self.keys.verify(
            receipt, as_argument(arguments), lambda: send(self.io, self.connection, "/.well-known/jwks.json")
        )

    async def _send(self, path: str, body: Mapping[str, object] | None = None, wait: float = 0) -> Any:
        return await send(self.io, self.connection, f"/api/v1/firewall{path}", body, wait)

    async def _deliver(self, result: dict[str, object]) -> None:
        is_answered = False
        try:
            await self._send("/results", result)
            is_answered = True
        except SluiceError as error:
            is_answered = error.code != "unreachable"
            raise
        finally:
            # Also when the caller is cancelled.
            if is_answered:
                self.memory.unreported.pop(id(result), None)
            else:
                self.memory.unreported[id(result)] = (self.run_id, result)
