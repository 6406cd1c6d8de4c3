import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from ._api import Api
from ._authorize import Options, authorize
from ._client import Sluice
from ._errors import SluiceError
from ._io import Overdue
from ._types import Arguments, Decision

running: ContextVar["Execution | None"] = ContextVar("sluice_running", default=None)


def current_call() -> "Execution":
    """Within a guarded tool, the call that is running."""
    execution = running.get()
    if execution is None:
        raise SluiceError("not_guarded", "current_call() works only within a guarded tool.")
    return execution


@dataclass
class Execution:
    """A call that was let through. Set `cost_usd` or `rollback_ref` to have it reported with the result."""

    name: str
    decision: Decision
    arguments: Arguments
    sluice: Sluice
    call_id: str | None
    _api: Api
    cost_usd: float | None = None
    rollback_ref: str | None = None
    _started_at: float = field(default_factory=time.monotonic)

    @classmethod
    async def begin(
        cls, sluice: Sluice, name: str, sent: Arguments, options: Options, *, blocking: bool
    ) -> "Execution":
        """Judges one call and waits for any approval."""
        api = sluice.api(blocking=blocking)
        decision, approved = await authorize(api, name, sent, options)
        return cls(name, decision, approved, sluice, options.get("context", {}).get("call_id"), api)

    async def finish(self, output: object = None, error: BaseException | None = None) -> None:
        # The tool has run, so its caller must hear how; the client sends the report before its next verdict.
        with suppress(SluiceError):
            await self._api.report(
                self.decision["decision_id"],
                output=output,
                error=None if error is None else f"{type(error).__name__}: {error}",
                latency_ms=round((time.monotonic() - self._started_at) * 1000),
                cost_usd=self.cost_usd,
                rollback_ref=self.rollback_ref,
            )

    async def perform(self, tool: Callable[[Arguments], Any], output_of: Callable[[Any], object] | None = None) -> Any:
        """Runs the approved arguments under the tool's registered timeout, and reports the result."""
        try:
            result = await self._within_timeout(tool)
        except BaseException as error:
            if not isinstance(error, GeneratorExit):
                await self.finish(error=error)
            raise
        await self.finish(output_of(result) if output_of else result)
        return result

    async def _within_timeout(self, tool: Callable[[Arguments], Any]) -> Any:
        limit = self.decision.get("timeout_ms")
        try:
            with self.scope():
                return await self._api.io.call(lambda: tool(self.arguments), limit / 1000 if limit else None)
        except Overdue:
            message = f"{self.name} did not finish within {limit} ms. It may still have had an effect."
            raise SluiceError("tool_timeout", message) from None

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What the tool calls meanwhile, such as another agent, stays in this call's run."""
        token = running.set(self)
        try:
            with self.sluice:
                yield
        finally:
            running.reset(token)
