import hashlib
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from .._authorize import Options
from .._client import Sluice, client_for
from .._errors import CallRefused, SluiceError
from .._execution import Execution, running
from .._types import Arguments, CallFields

REPLY_TOOL = "sluice_reply"
_LONGEST_REPLY = 2000
# Some providers number their calls, and two conversations would then share a run.
_SHORTEST_RANDOM_ID = 16


def sluice_reply(approval_id: str, message: str) -> str:
    """Answers an approver's question about a held call. Use it only when a tool's result tells you to."""
    # This only describes the tool. `admit` answers in its place, so no other tool escapes a verdict by its name.
    raise SluiceError("not_guarded", f"{REPLY_TOOL} works only in an agent that has Sluice's adapter.")


class Told(Exception):
    """What the model reads in place of a tool's result."""

    def __init__(self, text: str, *, failed: bool = True) -> None:
        super().__init__(text)
        self.text = text
        self.failed = failed


@dataclass(frozen=True)
class ModelCall:
    name: str
    arguments: Arguments
    call_id: str | None
    run_id: str
    """For when the program has named no run."""
    words: Iterable[str]
    """The user's messages so far."""
    can_reply: bool
    """Whether the model has the reply tool."""


def run_id_of(*names: object) -> str:
    return f"run_{hashlib.sha256(repr(names).encode()).hexdigest()[:32]}"


def run_id_after(first_call_id: str | None) -> str:
    """A conversation's first call stays in its history, so it names the run in every later turn and process."""
    return run_id_of(first_call_id if len(first_call_id or "") >= _SHORTEST_RANDOM_ID else uuid.uuid4())


async def _reply(sluice: Sluice, arguments: Arguments, *, blocking: bool) -> Told:
    api, approval_id = sluice.api(blocking=blocking), str(arguments.get("approval_id"))
    # The key could answer for other runs too, and their ids can be guessed.
    if (api.run_id, approval_id) not in api.memory.asked:
        return Told(f"No question of approval {approval_id} is open in this run. Make the held call again.")
    try:
        await api.reply(approval_id, str(arguments.get("message", ""))[:_LONGEST_REPLY])
    except SluiceError as error:
        if error.code == "unreachable":
            raise
        return Told(f"{error} Make the held call again.")
    return Told("The approver has your answer. Make the same call again to wait for their decision.", failed=False)


async def admit(call: ModelCall, options: Options, *, blocking: bool) -> Execution:
    """Gives the call that may run, or raises `Told`."""
    sluice, parent = client_for(options.get("sluice")), running.get()
    if not sluice.aio.run_id:
        sluice = sluice.run(run_id=options.get("context", {}).get("run_id", call.run_id))
    if call.name == REPLY_TOOL:
        raise await _reply(sluice, call.arguments, blocking=blocking)
    # A model wrote the prompt of an agent that runs within a tool. A run's own prompt says what the user typed.
    if parent is None and sluice.aio.prompt is None:
        await sluice.api(blocking=blocking).tell(call.words)
    ids: CallFields = {"call_id": call.call_id, "parent_call_id": parent.call_id if parent else None}
    own: Options = {**options, "context": {**options.get("context", {}), **ids}}
    try:
        return await Execution.begin(sluice, call.name, call.arguments, own, blocking=blocking)
    except CallRefused as refusal:
        if refusal.code != "approval_question":
            raise Told(refusal.message) from refusal
        how = f"Answer with {REPLY_TOOL}, then make" if call.can_reply else "To wait for their decision, make"
        raise Told(f"{refusal.message}\n{how} the same call again.") from refusal


async def perform(
    call: ModelCall,
    options: Options,
    tool: Callable[[Arguments], Any],
    output_of: Callable[[Any], object] | None = None,
    *,
    blocking: bool = False,
) -> Any:
    """Gives the tool's result, or raises `Told`."""
    execution = await admit(call, options, blocking=blocking)
    try:
        return await execution.perform(tool, output_of)
    except SluiceError as error:
        if error.code == "tool_timeout":
            raise Told(error.message) from error
        raise
