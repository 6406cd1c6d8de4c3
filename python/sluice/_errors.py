from ._types import Decision


class SluiceError(Exception):
    """The tool did not run, unless the code is `tool_timeout`."""

    def __init__(self, code: str, message: str) -> None:
        # Task queues pickle an error, and rebuild it from these.
        super().__init__(code, message)
        self.code = code
        """The API's error code, or `unreachable`, `invalid_receipt` or `tool_timeout`."""
        self.message = message

    def __str__(self) -> str:
        return self.message


class CallRefused(SluiceError):
    """The firewall said no, or not yet. The message is written for the model to read."""

    def __init__(self, code: str, message: str, decision: Decision, comment: str | None = None) -> None:
        super().__init__(code, message)
        self.args = (code, message, decision, comment)
        self.decision = decision
        self.comment = comment
        """The approver's question, or their reason for a rejection."""
