"""Guards the function tools of the OpenAI Agents SDK."""

import copy
import json
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

from agents import FunctionTool, Tool, function_tool
from agents.tool import invoke_function_tool
from agents.tool_context import ToolContext
from typing_extensions import Unpack

from .._authorize import Options
from .._guard import check_options
from .._types import Arguments
from ._shared import REPLY_TOOL, ModelCall, Told, perform, run_id_after, run_id_of, sluice_reply

__all__ = ["guard_tools"]

_run_ids: dict[int, str] = {}


def _history(context: ToolContext[Any]) -> list[dict[str, Any]]:
    return [dict(item) for item in context.turn_input]


def _run_id(context: ToolContext[Any]) -> str:
    if context.run_config and context.run_config.group_id:
        return run_id_of(context.run_config.group_id)
    # The SDK gives a run no id, but all its calls share one count of usage.
    run = id(context.usage)
    if run not in _run_ids:
        earlier = (item["call_id"] for item in _history(context) if item.get("type") == "function_call")
        _run_ids[run] = run_id_after(next(earlier, context.tool_call_id))
        weakref.finalize(context.usage, _run_ids.pop, run, None)
    return _run_ids[run]


def _words(context: ToolContext[Any]) -> Iterator[str]:
    for content in (item["content"] for item in _history(context) if item.get("role") == "user"):
        yield from [content] if isinstance(content, str) else (part.get("text", "") for part in content)


def _parsed(text: str) -> Arguments | None:
    try:
        arguments = json.loads(text or "{}")
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None


def _guarded(tool: FunctionTool, options: Options) -> FunctionTool:
    async def invoke(context: ToolContext[Any], text: str) -> Any:
        async def run(approved: Arguments) -> Any:
            context.tool_arguments = json.dumps(approved)
            return await invoke_function_tool(function_tool=tool, context=context, arguments=context.tool_arguments)

        arguments = _parsed(text)
        if arguments is None:
            return f"{tool.name} has not run, since its arguments are not a JSON object."
        can_reply = any(other.name == REPLY_TOOL for other in getattr(context.agent, "tools", ()))
        call = ModelCall(
            tool.qualified_name, arguments, context.tool_call_id, _run_id(context), _words(context), can_reply
        )
        try:
            return await perform(call, options, run)
        except Told as told:
            return told.text

    guarded = copy.copy(tool)
    guarded.on_invoke_tool = invoke
    # The inner tool keeps its time limit, which must not count the wait for an approver.
    guarded.timeout_seconds = None
    return guarded


def guard_tools(tools: Iterable[FunctionTool], *, reply_tool: bool = True, **options: Unpack[Options]) -> list[Tool]:
    """A refusal reaches the model as the tool's output. Adds `sluice_reply`, unless `on_question` answers for it."""
    check_options(options)
    own = list(tools)
    for tool in own:
        if not isinstance(tool, FunctionTool):
            raise TypeError(f"guard_tools takes function tools, and a {type(tool).__name__} is none. Use the relay.")
    if reply_tool and "on_question" not in options:
        own.append(function_tool(sluice_reply))
    return [_guarded(tool, options) for tool in own]
