from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")


class SizedCache(Generic[Value]):
    """Like `lru_cache`, but limited in bytes, since one page can be a hundred times another."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.bytes = most_bytes, 0
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def set(self, key: Hashable, value: Value, size: int) -> None:
        with self._lock:
            _old, old_size = self._entries.pop(key, (None, 0))
            self._entries[key] = value, size
            self.bytes += size - old_size
            while self.bytes > self.most_bytes:
                _key, (_value, freed) = self._entries.popitem(last=False)
                self.bytes -= freed
