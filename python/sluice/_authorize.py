import math
import time
from collections.abc import Awaitable, Callable
from datetime import datetime

from typing_extensions import TypedDict

from ._api import Api
from ._client import Sluice
from ._errors import CallRefused, SluiceError
from ._io import settled
from ._types import ApprovalStatus, Arguments, CallFields, Decision, HeldApproval

_LONG_POLL_SECONDS = 30
_PAUSE_SECONDS = 1
_FATES = {"rejected": "was rejected", "expired": "expired", "used": "was used by another call"}


class Options(TypedDict, total=False):
    sluice: Sluice
    """By default the run that was entered, or else a client configured by `SLUICE_URL` and `SLUICE_API_KEY`."""
    context: CallFields
    approval_timeout: float
    """Seconds to wait for an approver or a deferring budget; by default, as long as they take."""
    on_hold: Callable[[HeldApproval], object]
    on_question: Callable[[str, HeldApproval], str | Awaitable[str]]
    """Answers an approver who asks for more. Without it the question goes to the caller, as a refusal."""


async def _status(api: Api, approval: HeldApproval, until: float) -> ApprovalStatus:
    try:
        return await api.approval(approval["id"], math.ceil(max(0, min(_LONG_POLL_SECONDS, until - time.monotonic()))))
    except SluiceError as error:
        # An approval outlasts a restart of Sluice, so the wait does too.
        expiry = datetime.fromisoformat(approval["expires_at"].replace("Z", "+00:00"))
        if error.code != "unreachable" or time.time() > expiry.timestamp():
            raise
        await api.io.sleep(_PAUSE_SECONDS)
        return {"state": "pending"}


async def _await_approval(api: Api, held: Decision, options: Options, until: float) -> None:
    approval = held["approval"]
    approval_id, tool = approval["id"], approval["tool_id"]
    waiting = f"The call to {tool} is pending approval ({approval_id}) and has not run."
    if "on_hold" in options:
        await settled(options["on_hold"](approval))
    while True:
        status = await _status(api, approval, until)
        state, question, comment = status["state"], status.get("question", ""), status.get("comment")
        if state == "approved":
            return
        if state in _FATES:
            message = f"Sluice blocked the call to {tool}: its approval {_FATES[state]}. {comment or ''}".strip()
            raise CallRefused(f"approval_{state}", message, held, comment)
        if state == "needs_clarification":
            if "on_question" in options:
                await api.reply(approval_id, await settled(options["on_question"](question, approval)))
            elif (api.run_id, approval_id) not in api.memory.asked:
                api.memory.asked.add((api.run_id, approval_id))
                raise CallRefused("approval_question", f"{waiting} The approver asks: {question}", held, question)
            else:
                await api.io.sleep(_PAUSE_SECONDS)
        if time.monotonic() >= until:
            raise CallRefused("approval_pending", f"{waiting} The same call will run once it is approved.", held)


async def authorize(api: Api, name: str, sent: Arguments, options: Options) -> tuple[Decision, Arguments]:
    """Gives the decision that lets a call run and the arguments to run it with, after any wait. Otherwise raises."""
    until = time.monotonic() + options.get("approval_timeout", math.inf)
    fields = options.get("context", CallFields())
    while True:
        decision = await api.evaluate(name, sent, **fields)
        pause = decision.get("retry_after_seconds") if decision.get("reason_code") == "deferred" else None
        if decision.get("verdict") == "pending_approval" and "approval" in decision:
            await _await_approval(api, decision, options, until)
            fields = {**fields, "approval_id": decision["approval"]["id"]}
        elif decision.get("allowed") is True:
            break
        elif pause and time.monotonic() + pause <= until:
            await api.io.sleep(pause)
        else:
            raise CallRefused("denied", f"Sluice blocked the call to {name}. {decision.get('reason', '')}", decision)
    approved = decision.get("arguments", sent)
    if api.wants_receipts:
        claims = await api.verify_receipt(decision.get("receipt", ""), approved)
        if (claims["decision_id"], claims.get("run_id")) != (decision["decision_id"], fields.get("run_id", api.run_id)):
            raise SluiceError("invalid_receipt", "The receipt is for another decision.")
    return decision, approved
