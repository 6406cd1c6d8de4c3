import json
from typing import Any

from ._types import ResultFields
from ._values import has_own, to_json

# Keeps a report within the API's 8 MiB whatever its characters are.
_LONGEST_OUTPUT = 1_300_000
_LONGEST_CUT_ERROR = 10_000
# Reading a file, a response or an iterator would take its content from the agent.
_READ_LATER = ("read", "iter_content", "__next__", "__aiter__", "__await__")


def _read(output: object) -> tuple[str | None, bool]:
    """A tool's result as text, and whether that is all that the agent can read from it."""
    is_whole = True

    def stand_in(value: Any) -> object:
        nonlocal is_whole
        if isinstance(value, bytes | bytearray | memoryview):
            try:
                return bytes(value).decode()
            except UnicodeDecodeError:
                # Images and other binary data have no text.
                return None
        if any(hasattr(type(value), name) for name in _READ_LATER):
            is_whole = False
            return None
        if has_own(value, "__str__"):
            return str(value)
        fields = {name: item for name, item in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
        return fields or repr(value)

    try:
        plain = to_json(output, stand_in)
        return plain if plain is None or isinstance(plain, str) else json.dumps(plain, ensure_ascii=False), is_whole
    except Exception:
        # The tool has run, so nothing about its result may fail the call.
        return None, False


def reportable(result: ResultFields) -> ResultFields:
    output, is_whole = _read(result.get("output"))
    error = result.get("error")
    if is_whole and len(output or "") + len(error or "") <= _LONGEST_OUTPUT:
        return {**result, "output": output}
    cut_output, cut_error = output and output[:_LONGEST_OUTPUT], error and error[:_LONGEST_CUT_ERROR]
    return {**result, "output": cut_output, "error": cut_error, "truncated": True}
