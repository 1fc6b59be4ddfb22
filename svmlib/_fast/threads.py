"""Sharing one fit among the cores.

We use as many threads as BLAS is allowed, so `OMP_NUM_THREADS`, threadpoolctl and
joblib's limits all apply, and hold BLAS itself to one meanwhile. One fit at a time has
the cores; any other, such as one in joblib's threads, runs on its own thread alone.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from svmlib._arrays import Array
from svmlib._fast.loops import KERNEL

FEWEST_VALUES = 500_000
FEWEST_TO_START = 10_000_000  # finding BLAS among the libraries takes some 20 ms

_owner = threading.Lock()
_mine = threading.local()  # the `threads` that it may use; its `team`, and if `failed`


def all_cores(kernel_values: float) -> AbstractContextManager:
    """Let `spread` use threads, if work of this size would repay the trouble."""
    has_started = KERNEL.loaded or _blas.cache_info().currsize
    fewest = FEWEST_VALUES if has_started else FEWEST_TO_START
    return nullcontext() if kernel_values < fewest else _holding_cores()


@contextmanager
def _holding_cores() -> Iterator[None]:
    if not _owner.acquire(blocking=False):
        yield
        return
    try:
        allowed = [library.num_threads for library in _blas().lib_controllers]
        _mine.threads = min(allowed or [os.cpu_count() or 1])
        with _blas().limit(limits=1):
            yield
    finally:
        _mine.threads = 1
        _owner.release()


def team_size() -> int:
    """How many threads are at work beside each other on items like this thread's."""
    return getattr(_mine, "team", 1)


def largest_first(work: Callable, items: Sequence, sizes: Array) -> None:
    """`work` on each item, on every core, in an order that ends them together."""
    order = sorted(range(len(items)), key=lambda k: -sizes[k])
    with all_cores(float("inf")):
        spread(work, [items[k] for k in order])


def spread(work: Callable[[Any], object], items: Sequence) -> None:
    """Call `work` on every item, in parallel if inside `all_cores`."""
    threads = getattr(_mine, "threads", 1)
    if min(threads, len(items)) <= 1:
        for item in items:
            checkpoint()
            work(item)
        return
    queue, failed = iter(items), threading.Event()

    def take_turns() -> None:
        _mine.threads, _mine.team, _mine.failed = 1, threads, failed
        try:
            for item in queue:
                checkpoint()
                work(item)
        except CancelledError:
            return  # whoever failed first reports it
        except BaseException:
            failed.set()
            raise
        finally:
            _mine.team, _mine.failed = 1, None

    helpers = []
    try:
        helpers += [_pool().submit(take_turns) for _ in items[1:threads]]
        take_turns()
        for helper in helpers:
            helper.cancel() or helper.result()
    finally:
        failed.set()  # after Ctrl-C, leave nothing running
        wait([helper for helper in helpers if not helper.cancel()])
        _mine.threads = threads


def checkpoint() -> None:
    """Give up if another thread of this fit has failed or been interrupted."""
    failed = getattr(_mine, "failed", None)
    if failed is not None and failed.is_set():
        raise CancelledError


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), "svmlib")


if hasattr(os, "register_at_fork"):  # threads do not survive a fork
    os.register_at_fork(after_in_child=_pool.cache_clear)
