"""Guards the tools of a LangGraph graph."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_messages
from langchain_core.tools import BaseTool, tool
from langgraph.prebuilt import ToolNode
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command
from typing_extensions import Unpack

from .._authorize import Options
from .._guard import check_options
from .._io import complete
from .._types import Arguments
from ._shared import REPLY_TOOL, ModelCall, Told, perform, run_id_after, run_id_of, sluice_reply

__all__ = ["SluiceToolNode"]

Answer = ToolMessage | Command[Any]
reply_tool = tool(sluice_reply)


def _field(state: Any, name: str) -> Any:
    return state.get(name) if isinstance(state, dict) else getattr(state, name, None)


def _words(messages: list[BaseMessage]) -> Iterator[str]:
    for message in messages:
        # A summary has a source, and by custom another agent's report has a name.
        if isinstance(message, HumanMessage) and not message.name and "lc_source" not in message.additional_kwargs:
            yield message.text


def run_id_in(messages: Sequence[BaseMessage]) -> str:
    """A message keeps its id when the history is passed back in, so the first one names the conversation."""
    first = next((message for message in messages if isinstance(message, HumanMessage)), None)
    calls = (call["id"] for message in messages if isinstance(message, AIMessage) for call in message.tool_calls)
    return run_id_after((first and first.id) or next(calls, None))


def _output_of(answer: object) -> object:
    if isinstance(answer, list):
        return [_output_of(each) for each in answer]
    if isinstance(answer, Command):
        # Only an update's messages reach the model, and those that are not the tool's have been read before.
        added = _field(answer.update, "messages")
        return [each.content for each in added if isinstance(each, ToolMessage)] if added else answer.update
    return answer.content if isinstance(answer, ToolMessage) else answer


class ToolWrapper:
    def __init__(self, options: Options, messages_key: str = "messages") -> None:
        self._options = check_options(options)
        self._messages_key = messages_key

    def wrap(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Answer]) -> Answer:
        return complete(self._guard(request, handler, blocking=True))

    async def awrap(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Answer]]) -> Answer:
        return await self._guard(request, handler, blocking=False)

    async def _guard(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any], *, blocking: bool
    ) -> Answer:
        asked, state = request.tool_call, request.state
        history = state if isinstance(state, list) else _field(state, self._messages_key) or []
        messages = convert_to_messages(each for each in history if isinstance(each, BaseMessage | tuple))
        thread = request.runtime.config.get("configurable", {}).get("thread_id")
        run_id = run_id_of(str(thread)) if thread is not None else _field(state, "sluice_run") or run_id_in(messages)
        can_reply = any(other.name == REPLY_TOOL for other in request.runtime.tools)
        call = ModelCall(asked["name"], asked["args"], asked["id"], run_id, _words(messages), can_reply)

        def run(approved: Arguments) -> Any:
            return handler(request.override(tool_call={**asked, "args": approved}))

        try:
            answer: Answer = await perform(call, self._options, run, _output_of, blocking=blocking)
        except Told as told:
            status = "error" if told.failed else "success"
            return ToolMessage(told.text, name=asked["name"], tool_call_id=asked["id"], status=status)
        return answer


class SluiceToolNode(ToolNode):
    """A `ToolNode` whose refusals reach the model as the tool's error. Bind its `tools` to the model.

    It adds `sluice_reply`, unless `on_question` answers for the model. `node` has further arguments for `ToolNode`.
    """

    def __init__(
        self,
        tools: Sequence[BaseTool | Callable[..., Any]],
        *,
        node: dict[str, Any] | None = None,
        **options: Unpack[Options],
    ) -> None:
        node = node or {}
        wrapper = ToolWrapper(options, node.get("messages_key", "messages"))
        own = tools if "on_question" in options else [*tools, reply_tool]
        super().__init__(own, wrap_tool_call=wrapper.wrap, awrap_tool_call=wrapper.awrap, **node)

    @property
    def tools(self) -> list[BaseTool]:
        return list(self.tools_by_name.values())
