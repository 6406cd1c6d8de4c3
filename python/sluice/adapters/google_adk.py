"""Guards every tool of an app built with Google's Agent Development Kit."""

from collections.abc import Iterator
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.plugins import BasePlugin
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.set_model_response_tool import SetModelResponseTool
from google.adk.tools.tool_context import ToolContext
from google.adk.tools.transfer_to_agent_tool import TransferToAgentTool
from typing_extensions import Unpack

from .._authorize import Options
from .._types import Arguments
from ._hooks import Hooks
from ._shared import REPLY_TOOL, ModelCall, Told, run_id_of, sluice_reply

__all__ = ["SluicePlugin"]

# The kit's own ways to hand over and to give a typed answer, which act on nothing.
_NOT_JUDGED = (TransferToAgentTool, SetModelResponseTool)


def _words(context: ToolContext) -> Iterator[str]:
    for event in context.session.events:
        # A workflow hands one node's output to the next as the user's, marked with that node's path.
        if event.author == "user" and event.content and not event.node_info.path:
            yield from (part.text or "" for part in event.content.parts or ())


class SluicePlugin(BasePlugin):
    """A refusal reaches the model as the tool's error. Adds `sluice_reply`, unless `on_question` answers for it."""

    def __init__(self, **options: Unpack[Options]) -> None:
        super().__init__(name="sluice")
        self._hooks = Hooks(options, blocking=False)
        self._reply_tool = None if "on_question" in options else FunctionTool(sluice_reply)

    async def before_model_callback(self, *, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        if self._reply_tool and llm_request.tools_dict and REPLY_TOOL not in llm_request.tools_dict:
            llm_request.append_tools([self._reply_tool])

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: Arguments, tool_context: ToolContext
    ) -> dict[str, Any] | None:
        if isinstance(tool, _NOT_JUDGED):
            return None
        session = tool_context.session
        run_id = run_id_of(session.app_name, session.user_id, session.id)
        call = ModelCall(tool.name, tool_args, tool_context.function_call_id, run_id, _words(tool_context), True)
        try:
            await self._hooks.before(call)
        except Told as told:
            return {"error" if told.failed else "result": told.text}
        return None

    async def after_tool_callback(
        self, *, tool: BaseTool, tool_args: Arguments, tool_context: ToolContext, result: dict[str, Any]
    ) -> None:
        await self._hooks.after(tool_args, result)

    async def on_tool_error_callback(
        self, *, tool: BaseTool, tool_args: Arguments, tool_context: ToolContext, error: Exception
    ) -> None:
        await self._hooks.after(tool_args, error=error)
