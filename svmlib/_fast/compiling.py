"""The one rule for when to compile, so that nobody waits for it on a small problem.

Loading loops from numba's cache takes up to a second, and compiling them several. So
work runs in NumPy until it has cost enough to be worth one or the other.
"""

import hashlib
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

SMALL = 0.03  # estimated seconds of NumPy


class Bundle:
    """Loops that are compiled together, in about `cost` seconds, by `make`."""

    def __init__(
        self, make: Callable[[], dict[str, Any]], sources: Sequence[Path], cost: float
    ) -> None:
        self.loops = SimpleNamespace()  # what `make` returned, once it is loaded
        self.loaded = False
        self._make, self._sources, self._cost = make, sources, cost
        self._lock = threading.Lock()
        self._spent = self._spent_on_large = 0.0

    def ready(self, seconds: float = 0.0) -> bool:
        """Whether to use the loops for work that would take NumPy this long."""
        if not self.loaded and self._spent + seconds > SMALL and has_numba():
            is_cached = self._receipt is not None and self._receipt.exists()
            repays = seconds > SMALL and self._spent_on_large + seconds > self._cost
            if is_cached or repays:
                self.load()
        return self.loaded

    def spend(self, seconds: float) -> None:
        """Note that NumPy did work of about this length."""
        self._spent += seconds
        self._spent_on_large += seconds if seconds > SMALL else 0

    def load(self) -> None:
        """Load the loops now, compiling them if need be, where there is numba."""
        with self._lock:
            if not self.loaded and has_numba():
                vars(self.loops).update(self._make())
                if self._receipt:
                    with suppress(OSError):
                        self._receipt.touch()
                self.loaded = True

    def is_missing_from_cache(self) -> bool:
        return has_numba() and self._receipt is not None and not self._receipt.exists()

    @cached_property
    def _receipt(self) -> Path | None:
        """A file that exists once the cache is filled. None if there can be none."""
        import numba

        files = [(path.name, path.stat().st_mtime) for path in self._sources]
        state = repr((numba.__version__, sys.version, files))
        name = f"compiled-{hashlib.sha256(state.encode()).hexdigest()[:16]}"
        folder = _cache_folder()
        return folder / name if folder else None


def compiled(signature: str | None = None, **options: Any) -> Callable:
    """numba's decorator. A signature may say `Vector` and `Table` for float64 input."""
    import numba

    if signature:  # read-only input must not need a compilation of its own
        names = {"Vector": ("f8", 1), "Table": ("f8", 2), "Indices": ("i8", 1)}
        for name, (kind, axes) in names.items():
            signature = signature.replace(name, f"Array({kind},{axes},'C',True)")
    settings: Any = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
    return numba.njit(signature, cache=bool(_cache_folder()), **settings | options)


@cache
def has_numba() -> bool:
    try:
        import numba  # noqa: F401
    except ImportError:  # not installed, or too old for this NumPy
        return False
    return True


@cache
def _cache_folder() -> Path | None:
    import numba

    try:
        return Path(str(numba.njit(cache=True)(compiled).stats.cache_path))
    except RuntimeError:  # nowhere can be written
        return None
