"""Sluice's SDK. It asks the server for every verdict, and judges nothing itself."""

from ._api import Api
from ._authorize import Options
from ._client import Sluice
from ._errors import CallRefused, SluiceError
from ._execution import Execution, current_call
from ._guard import guard
from ._types import ApprovalStatus, Arguments, CallContext, Decision, HeldApproval, ReceiptClaims

__all__ = [
    "Api",
    "ApprovalStatus",
    "Arguments",
    "CallContext",
    "CallRefused",
    "Decision",
    "Execution",
    "HeldApproval",
    "Options",
    "ReceiptClaims",
    "Sluice",
    "SluiceError",
    "current_call",
    "guard",
]
