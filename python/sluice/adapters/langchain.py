"""Guards every tool of a LangChain agent."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from langchain.agents.middleware import AgentMiddleware, AgentState
from langchain.agents.middleware.types import PrivateStateAttr
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime
from typing_extensions import NotRequired, Unpack

from .._authorize import Options
from .langgraph import Answer, ToolWrapper, reply_tool, run_id_in

__all__ = ["SluiceMiddleware"]


class _State(AgentState[Any]):
    sluice_run: NotRequired[Annotated[str, PrivateStateAttr]]


class SluiceMiddleware(AgentMiddleware[_State, Any]):
    """A refusal reaches the model as the tool's error. Adds `sluice_reply`, unless `on_question` answers for it."""

    state_schema = _State

    def __init__(self, **options: Unpack[Options]) -> None:
        self._wrapper = ToolWrapper(options)
        self.tools = [] if "on_question" in options else [reply_tool]

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        # Named now, since a summary may later take the first message's place.
        return {"sluice_run": run_id_in(state["messages"])}

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Answer]) -> Answer:
        return self._wrapper.wrap(request, handler)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Answer]]
    ) -> Answer:
        return await self._wrapper.awrap(request, handler)
