"""Python's values as the JSON that Sluice judges, and back."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

_PLAIN = frozenset((str, int, bool, type(None)))


def has_own(value: object, method: str) -> bool:
    return getattr(type(value), method) is not getattr(object, method)


def _opened(value: Any) -> Any:
    """One step nearer to JSON, or the value itself if none is known."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        # As a number, so that rules can compare an amount.
        return float(value) if value.is_finite() and Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if hasattr(type(value), "model_dump"):
        return value.model_dump()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value


def _name_of(key: object) -> str:
    return key if type(key) is str else str(_opened(key))


def to_json(value: Any, otherwise: Callable[[Any], Any], parents: tuple[int, ...] = ()) -> Any:
    """`otherwise` gives a stand-in for a value that has no JSON form."""
    kind = type(value)
    if kind in _PLAIN or (kind is float and math.isfinite(value)):
        return value
    # A value inside itself has been written already.
    if id(value) in parents:
        return None
    parents = (*parents, id(value))
    opened = value if kind in (dict, list) else _opened(value)
    if opened is not value:
        return to_json(opened, otherwise, parents)
    if isinstance(value, Mapping):
        return {_name_of(key): to_json(item, otherwise, parents) for key, item in value.items()}
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Sequence | Set) and not isinstance(value, bytes | bytearray | memoryview):
        return [to_json(item, otherwise, parents) for item in value]
    return to_json(otherwise(value), otherwise, parents)


def _argument_text(value: Any) -> str:
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="backslashreplace")
    # A path, a UUID, an address and the like.
    if has_own(value, "__str__"):
        return str(value)
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def as_argument(value: Any) -> Any:
    return to_json(value, _argument_text)


def restored(original: Any, approved: Any) -> Any:
    """What a sanitizer or an approver wrote, in the type that the tool was given."""
    if approved is None or original is None or type(original) in (str, int, float, bool):
        return approved
    if isinstance(original, Mapping) and isinstance(approved, dict):
        keys = {_name_of(name): name for name in original}
        return {keys.get(name, name): restored(original.get(keys.get(name)), item) for name, item in approved.items()}
    if isinstance(original, list | tuple | set | frozenset) and isinstance(approved, list):
        known = list(original) or [None]
        items = [restored(known[min(at, len(known) - 1)], item) for at, item in enumerate(approved)]
        return getattr(original, "_make", type(original))(items)
    if as_argument(original) == approved:
        return original
    kind: Any = type(original)
    if hasattr(kind, "model_validate"):
        return kind.model_validate(restored(original.model_dump(), approved), by_name=True)
    if dataclasses.is_dataclass(original):
        return kind(**restored(_opened(original), approved))
    if isinstance(original, date | time):
        return kind.fromisoformat(approved.replace("Z", "+00:00"))
    if isinstance(original, bytes | bytearray):
        return kind(approved.encode())
    return kind(str(approved) if isinstance(original, Decimal) else approved)
