import functools
import inspect
from collections.abc import AsyncIterator, Callable, Collection
from typing import Any, TypeVar, overload

from typing_extensions import Unpack

from ._authorize import Options
from ._binding import Binding
from ._client import client_for
from ._execution import Execution
from ._io import complete

Tool = TypeVar("Tool", bound=Callable[..., Any])


def check_options(options: Options) -> Options:
    """A misspelt option would otherwise do nothing."""
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(sorted(Options.__optional_keys__))
        raise TypeError(f'Sluice has no option "{min(unknown)}". It has {known}.')
    return options


def _wrap(tool: Callable[..., Any], name: str, ignore: Collection[str], options: Options) -> Callable[..., Any]:
    async def run(args: tuple[Any, ...], kwargs: dict[str, Any], *, blocking: bool) -> Any:
        binding = Binding(tool, ignore, args, kwargs)
        sluice = client_for(options.get("sluice"))
        execution = await Execution.begin(sluice, name, binding.sent, options, blocking=blocking)
        return await execution.perform(binding.call)

    async def awaited(*args: Any, **kwargs: Any) -> Any:
        return await run(args, kwargs, blocking=False)

    async def iterated(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        async for item in await run(args, kwargs, blocking=False):
            yield item

    def called(*args: Any, **kwargs: Any) -> Any:
        return complete(run(args, kwargs, blocking=True))

    if inspect.isasyncgenfunction(tool):
        return iterated
    is_async = any(map(inspect.iscoroutinefunction, (tool, type(tool).__call__)))
    return awaited if is_async else called


@overload
def guard(
    tool: Tool, /, *, name: str | None = None, ignore: Collection[str] = (), **options: Unpack[Options]
) -> Tool: ...
@overload
def guard(
    *, name: str | None = None, ignore: Collection[str] = (), **options: Unpack[Options]
) -> Callable[[Tool], Tool]: ...
def guard(
    tool: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    ignore: Collection[str] = (),
    **options: Unpack[Options],
) -> Any:
    """Has each call of a function judged, waits for any approval, runs what was approved and reports the result.

    `name` is the tool's id, by default the function's name. `ignore` lists the parameters that the program fills and
    the model does not, such as a connection.
    """
    check_options(options)
    if tool is None:
        return functools.partial(guard, name=name, ignore=ignore, **options)
    if not callable(tool):
        raise TypeError(f"guard takes a function. To name the tool, write guard(name={tool!r}).")
    name = name or getattr(tool, "__name__", "")
    if not name or name == "<lambda>":
        raise TypeError('guard needs the option "name" for a function that has none.')
    return functools.wraps(tool)(_wrap(tool, name, [ignore] if isinstance(ignore, str) else ignore, options))
