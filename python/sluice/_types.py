from typing import Any, Literal

from typing_extensions import NotRequired, TypedDict

Arguments = dict[str, Any]
Role = Literal["user", "system"]
Verdict = Literal["allow", "audit", "sanitize", "pending_approval", "deny"]


class CallContext(TypedDict, total=False):
    """Who is calling. Whatever the key states outranks it."""

    run_id: str
    conversation_id: str
    user_id: str
    tenant_id: str
    agent_id: str
    agent_version: str
    prompt_version: str
    model: str


class CallFields(CallContext, total=False):
    call_id: str | None
    parent_call_id: str | None
    destination: str
    cost_usd: float
    approval_id: str


class ResultFields(TypedDict, total=False):
    output: object
    error: str | None
    truncated: bool
    latency_ms: float
    cost_usd: float | None
    rollback_ref: str | None


class HeldApproval(TypedDict):
    id: str
    summary: str
    tool_id: str
    redacted_arguments: Arguments
    expires_at: str


class Match(TypedDict):
    rule_id: str
    label: str
    verdict: Verdict


class Decision(TypedDict):
    decision_id: str
    verdict: Verdict
    allowed: bool
    reason_code: str
    reason: str
    matches: list[Match]
    args_hash: str
    arguments: NotRequired[Arguments]
    """Present when these must be run in place of those sent."""
    approval: NotRequired[HeldApproval]
    receipt: NotRequired[str]
    shadow_verdict: NotRequired[Verdict]
    budget: NotRequired[dict[str, Any]]
    retry_after_seconds: NotRequired[float]
    timeout_ms: NotRequired[float]


class ApprovalStatus(TypedDict):
    state: Literal["pending", "needs_clarification", "approved", "rejected", "expired", "used"]
    question: NotRequired[str]
    comment: NotRequired[str]


class ReceiptClaims(TypedDict):
    decision_id: str
    verdict: Verdict
    allowed: bool
    tool_name: str
    args_hash: str
    run_id: NotRequired[str]
