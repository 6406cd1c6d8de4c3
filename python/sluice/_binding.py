import copy
import inspect
from collections.abc import Callable, Collection
from typing import Any

from ._types import Arguments
from ._values import as_argument, restored

_RECEIVERS = ("self", "cls")


class Binding:
    """One call of a function, as named arguments. Defaults are among them, since rules must see all that will run."""

    def __init__(
        self, tool: Callable[..., Any], ignore: Collection[str], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> None:
        self._tool = tool
        self._parameters = inspect.signature(tool).parameters
        bound = inspect.signature(tool).bind(*args, **kwargs)
        bound.apply_defaults()
        named: dict[str, Any] = {}
        for name, value in bound.arguments.items():
            further = value if self._parameters[name].kind is inspect.Parameter.VAR_KEYWORD else {name: value}
            if twice := named.keys() & further.keys():
                raise TypeError(f'Sluice cannot tell the two arguments named "{min(twice)}" apart.')
            named |= further
        receiver = [name for name in list(self._parameters)[:1] if name in _RECEIVERS]
        self._unjudged = {name: named.pop(name) for name in (*receiver, *ignore) if name in named}
        self._values: dict[str, Any] = {}
        self.sent: Arguments = {}
        for name, value in named.items():
            try:
                self.sent[name] = as_argument(value)
                # A copy, so that nothing can change between the verdict and the run.
                self._values[name] = copy.deepcopy(value)
            except TypeError as error:
                raise TypeError(f'Sluice cannot judge "{name}": {error}. List it in guard\'s "ignore".') from None

    def call(self, approved: Arguments) -> Any:
        values = {**(self._values if approved is self.sent else restored(self._values, approved)), **self._unjudged}
        args: list[Any] = []
        for name, parameter in self._parameters.items():
            if parameter.kind is parameter.VAR_POSITIONAL:
                args += values.pop(name, ())
            elif parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
                if name not in values and parameter.default is parameter.empty:
                    raise TypeError(f'The approved arguments lack "{name}".')
                args.append(values.pop(name, parameter.default))
        return self._tool(*args, **values)
