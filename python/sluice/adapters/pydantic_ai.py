"""Guards every tool of a Pydantic AI agent."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic_ai import FunctionToolset, RunContext, ToolDefinition, ToolFailed
from pydantic_ai.capabilities import AbstractCapability, ValidatedToolArgs, WrapToolExecuteHandler
from pydantic_ai.messages import ToolCallPart, ToolReturn, UserPromptPart
from typing_extensions import Unpack

from .._authorize import Options
from .._guard import check_options
from .._types import Arguments
from ._shared import ModelCall, Told, perform, run_id_of, sluice_reply

__all__ = ["SluiceCapability"]


def _words(context: RunContext[Any]) -> Iterator[str]:
    if isinstance(context.prompt, str):
        yield context.prompt
    for message in context.messages:
        # What a tool returns beside its value also becomes a user's part, in the request that has the results.
        if any(hasattr(part, "tool_call_id") for part in message.parts):
            continue
        for part in message.parts:
            if isinstance(part, UserPromptPart):
                items = [part.content] if isinstance(part.content, str) else part.content
                yield from (item for item in items if isinstance(item, str))


def _output_of(result: object) -> object:
    if not isinstance(result, ToolReturn):
        return result
    return [result.return_value, result.content] if result.content else result.return_value


class SluiceCapability(AbstractCapability[Any]):
    """A refusal reaches the model as the tool's failure. Adds `sluice_reply`, unless `on_question` answers for it."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._options = check_options(options)

    def get_toolset(self) -> FunctionToolset[Any] | None:
        return None if "on_question" in self._options else FunctionToolset([sluice_reply])

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        # As the model wrote them, which is how the tool's schema, the rules and the relay know them.
        sent = call.args_as_dict()

        async def run(approved: Arguments) -> Any:
            if approved is sent:
                return await handler(args)
            assert ctx.tool_manager is not None
            validator = (ctx.tool_manager.tools or {})[call.tool_name].args_validator
            return await handler(validator.validate_json(json.dumps(approved), context=ctx.validation_context))

        run_id = run_id_of(ctx.conversation_id or ctx.run_id)
        asked = ModelCall(call.tool_name, sent, call.tool_call_id, run_id, _words(ctx), can_reply=True)
        try:
            return await perform(asked, self._options, run, _output_of)
        except Told as told:
            if told.failed:
                raise ToolFailed(told.text) from told
            return told.text
