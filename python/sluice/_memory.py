import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field

_KEPT = 50_000


class Recent:
    """A set that forgets its oldest members, since a client cannot tell when a run is over."""

    def __init__(self) -> None:
        self._members: OrderedDict[Hashable, None] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, member: Hashable) -> bool:
        return member in self._members

    def add(self, member: Hashable) -> None:
        with self._lock:
            self._members[member] = None
            if len(self._members) > _KEPT:
                self._members.popitem(last=False)

    def discard(self, member: Hashable) -> None:
        with self._lock:
            self._members.pop(member, None)


@dataclass(frozen=True)
class Memory:
    """What a client and all its runs remember, each by run id."""

    told: Recent = field(default_factory=Recent)
    """The user's messages that Sluice has."""
    asked: Recent = field(default_factory=Recent)
    """The approvals whose question the agent was given and has not answered."""
    unreported: dict[int, tuple[str | None, dict[str, object]]] = field(default_factory=dict)
