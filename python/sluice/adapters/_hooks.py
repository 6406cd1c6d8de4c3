from contextlib import ExitStack

from .._authorize import Options
from .._execution import Execution
from .._guard import check_options
from .._types import Arguments
from ._shared import ModelCall, admit


class Hooks:
    """For a framework that runs the tool itself, between two hooks that get the same dictionary of arguments."""

    def __init__(self, options: Options, *, blocking: bool) -> None:
        self._options = check_options(options)
        self._blocking = blocking
        # Holding the arguments keeps their id from being used again.
        self._open: dict[int, tuple[Arguments, Execution, ExitStack]] = {}

    async def before(self, call: ModelCall) -> None:
        """Leaves the approved arguments in the dictionary, or raises `Told`."""
        execution = await admit(call, self._options, blocking=self._blocking)
        approved = dict(execution.arguments)
        call.arguments.clear()
        call.arguments.update(approved)
        scope = ExitStack()
        scope.enter_context(execution.scope())
        self._open[id(call.arguments)] = (call.arguments, execution, scope)

    async def after(self, arguments: Arguments, output: object = None, error: BaseException | None = None) -> None:
        if opened := self._open.pop(id(arguments), None):
            _, execution, scope = opened
            await execution.finish(output, error)
            scope.close()
