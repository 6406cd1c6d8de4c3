import hashlib
import time
from collections.abc import Awaitable, Callable
from typing import Any, cast

import jwt
import rfc8785

from ._errors import SluiceError
from ._types import Arguments, ReceiptClaims

_KEYS_KEPT_SECONDS = 600
_LARGEST_EXACT_INTEGER = 2**53 - 1

Fetch = Callable[[], Awaitable[Any]]


def _as_judged(value: Any) -> Any:
    """The server takes an integer that a double would round as text."""
    if isinstance(value, dict):
        return {name: _as_judged(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_as_judged(item) for item in value]
    if not isinstance(value, int) or abs(value) <= _LARGEST_EXACT_INTEGER:
        return value
    is_exact = abs(value) < 10**21 and rfc8785.dumps(float(value)).decode() == str(value)
    return float(value) if is_exact else str(value)


class ReceiptKeys:
    """Sluice's public keys: fetched from it and cached, or pinned."""

    def __init__(self, pinned: dict[str, Any] | None) -> None:
        self._is_pinned = pinned is not None
        self._keys = [] if pinned is None else jwt.PyJWKSet.from_dict(pinned).keys
        self._fetched_at = 0.0

    async def _find(self, key_id: object, fetch: Fetch) -> jwt.PyJWK:
        def known() -> jwt.PyJWK | None:
            return next((key for key in self._keys if key.key_id in (key_id, None)), None)

        # A receipt signed just after a rotation has a key that is not known yet.
        if not self._is_pinned and (not known() or time.monotonic() - self._fetched_at > _KEYS_KEPT_SECONDS):
            self._keys = jwt.PyJWKSet.from_dict(await fetch()).keys
            self._fetched_at = time.monotonic()
        key = known()
        if key is None:
            raise jwt.InvalidKeyError("It was signed with an unknown key.")
        return key

    async def verify(self, receipt: str, arguments: Arguments, fetch: Fetch) -> ReceiptClaims:
        try:
            key = await self._find(jwt.get_unverified_header(receipt).get("kid"), fetch)
            # Checking when it was issued would refuse every receipt on a machine whose clock is a little behind.
            claims = jwt.decode(receipt, key.key, algorithms=["EdDSA"], options={"verify_iat": False})
            digest = hashlib.sha256(rfc8785.dumps(_as_judged(arguments))).hexdigest()
        except (jwt.PyJWTError, rfc8785.CanonicalizationError) as error:
            raise SluiceError("invalid_receipt", f"The decision's receipt could not be verified: {error}") from error
        if claims.get("allowed") is not True:
            raise SluiceError("invalid_receipt", "The receipt does not allow the call.")
        if claims.get("args_hash") != f"sha256:{digest}":
            raise SluiceError("invalid_receipt", "The receipt is for other arguments.")
        return cast(ReceiptClaims, claims)
