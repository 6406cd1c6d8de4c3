import json
import random
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx

from ._errors import SluiceError
from ._io import Io

_FIRST_BACKOFF_SECONDS = 0.2


@dataclass(frozen=True)
class Connection:
    url: str
    api_key: str = field(repr=False)
    request_timeout: float
    retries: int


def _read(response: httpx.Response) -> Any:
    """Gives the answer, or raises: a SluiceError if trying again would not help."""
    answer = response.json()
    if not isinstance(answer, dict):
        raise ValueError("Its answer is not Sluice's.")
    if response.is_success:
        return answer
    error = answer["error"] if isinstance(answer.get("error"), dict) else {}
    message = error.get("message", f"It answered with status {response.status_code}.")
    if response.status_code == 429 or response.is_server_error:
        raise ValueError(message)
    raise SluiceError(error.get("code", "http_error"), message)


async def send(
    io: Io, connection: Connection, path: str, body: Mapping[str, object] | None = None, wait: float = 0
) -> Any:
    """Every attempt carries the same idempotency key, so a call whose answer was lost counts once."""
    headers = {"authorization": f"Bearer {connection.api_key}"}
    content = None
    if body is not None:
        headers |= {"content-type": "application/json", "idempotency-key": str(uuid.uuid4())}
        given = {name: value for name, value in body.items() if value is not None}
        # Half a surrogate pair has no UTF-8 form, and this turns it into its JSON escape.
        content = json.dumps(given, ensure_ascii=False).encode(errors="backslashreplace")
    request = {"content": content, "headers": headers, "timeout": connection.request_timeout + wait}
    failures = 0
    while True:
        try:
            return _read(await io.request("POST" if content else "GET", connection.url + path, **request))
        except (httpx.HTTPError, ValueError) as error:
            if failures >= connection.retries:
                cause = str(error) or type(error).__name__
                raise SluiceError("unreachable", f"Sluice gave no answer at {connection.url}: {cause}") from error
        await io.sleep(_FIRST_BACKOFF_SECONDS * 2**failures * (0.5 + random.random()))
        failures += 1
