"""Guards every tool of every CrewAI agent in this process."""

import logging

from crewai.execution import get_execution_uuid
from crewai.hooks import (
    ToolCallHookContext,
    register_after_tool_call_hook,
    register_before_tool_call_hook,
    unregister_after_tool_call_hook,
    unregister_before_tool_call_hook,
)
from crewai.tools import tool
from typing_extensions import Unpack

from .._authorize import Options
from .._io import complete
from ._hooks import Hooks
from ._shared import REPLY_TOOL, ModelCall, Told, run_id_of, sluice_reply

__all__ = ["guard_crews", "reply_tool"]

reply_tool = tool(REPLY_TOOL)(sluice_reply)
"""Give it to an agent, so that the model can answer an approver's question."""

_log = logging.getLogger("sluice")


def _call_in(context: ToolCallHookContext) -> ModelCall:
    task, agent = context.task, context.agent
    # A delegated task is not among the crew's, and a model wrote it.
    tasks = context.crew.tasks if context.crew else [task] if task else []
    tools = getattr(task, "tools", None) or getattr(agent, "tools", None) or ()
    return ModelCall(
        context.tool_name,
        context.tool_input,
        call_id=None,
        run_id=run_id_of(get_execution_uuid() or getattr(task or agent, "id", None)),
        words=[each.description for each in tasks],
        can_reply=any(other.name == REPLY_TOOL for other in tools),
    )


class _CrewHooks:
    def __init__(self, options: Options) -> None:
        self._hooks = Hooks(options, blocking=True)
        # CrewAI has its own words for a blocked call, and only the second hook can replace them.
        self._told: dict[int, str] = {}

    def before(self, context: ToolCallHookContext) -> bool:
        try:
            complete(self._hooks.before(_call_in(context)))
        except Told as told:
            self._told[id(context.tool_input)] = told.text
        except Exception as error:
            # CrewAI runs the tool if a hook raises.
            _log.exception("The call to %s could not be judged.", context.tool_name)
            self._told[id(context.tool_input)] = f"{context.tool_name} has not run. {error}"
        else:
            return True
        return False

    def after(self, context: ToolCallHookContext) -> str | None:
        complete(self._hooks.after(context.tool_input, context.tool_result))
        return self._told.pop(id(context.tool_input), None)


_installed: list[_CrewHooks] = []


def guard_crews(**options: Unpack[Options]) -> None:
    """A refusal reaches the model as the tool's output. A later call replaces the options of an earlier one."""
    hooks = _CrewHooks(options)
    register_after_tool_call_hook(hooks.after)
    register_before_tool_call_hook(hooks.before)
    while _installed:
        earlier = _installed.pop()
        unregister_before_tool_call_hook(earlier.before)
        unregister_after_tool_call_hook(earlier.after)
    _installed.append(hooks)
