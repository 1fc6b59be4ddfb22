"""The one rule for when to compile, so that nobody waits for it on a small problem.

Loading loops from numba's cache takes about a second, and compiling them many. So work
runs in NumPy until the time that the loops would have saved, with that of the job at
hand, passes that cost. Only a job that is long already is ever kept waiting to compile.

Times are by a model, not a clock, so that every run is the same.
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

LOADING = 1.0  # seconds


class Bundle:
    """Loops that are compiled together, in about `cost` seconds, by `make`."""

    def __init__(
        self, make: Callable[[], dict[str, Any]], sources: Sequence[Path], cost: float
    ) -> None:
        self.loops = SimpleNamespace()  # takes what `make` returns, once it is loaded
        self.loaded = False
        self._make, self._sources, self._cost = make, sources, cost
        self._lock = threading.Lock()
        self._spent = 0.0

    def ready(self, seconds: float = 0.0) -> bool:
        """Whether to use the loops for a job on which they would save this long."""
        total = self._spent + seconds
        if not self.loaded and total > LOADING and has_numba():
            is_cached = self._receipt is not None and self._receipt.exists()
            if is_cached or (seconds > LOADING and total > self._cost):
                self.load()
        return self.loaded

    def spend(self, seconds: float) -> None:
        """Note that NumPy did work on which the loops would have saved this long."""
        self._spent += seconds

    def begin(self, seconds: float) -> bool:
        """`ready`, for a job that NumPy will otherwise do now."""
        if not self.ready(seconds):
            self.spend(seconds)
        return self.loaded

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
        from llvmlite.binding import get_host_cpu_name
        from numba.core.codegen import get_host_cpu_features

        # numba keeps a cache for each processor, and a home can be shared by several.
        processor = (
            numba.config.CPU_NAME or get_host_cpu_name(),  # type: ignore[attr-defined]
            numba.config.CPU_FEATURES or get_host_cpu_features(),  # type: ignore[attr-defined]
        )
        files = [(path.name, path.stat().st_mtime) for path in self._sources]
        state = repr((numba.__version__, sys.version, processor, files))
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
