"""The one door to Z3's search."""

from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic
from typing import Any

import z3

POLL_SECONDS = 0.05


def check(solver: Any, *assumptions: Any, deadline: float | None = None) -> Any:
    """Run a `Solver` or an `Optimize`; the answer is unknown once `deadline`, a `monotonic` reading, passes.

    Z3 would swallow Ctrl-C and answer unknown. Here it searches in a thread while Python keeps the signal.
    """
    solver.set("ctrl_c", False)
    with ThreadPoolExecutor(max_workers=1) as pool:
        search = pool.submit(solver.check, *assumptions)
        try:
            while wait([search], POLL_SECONDS).not_done and (deadline is None or monotonic() < deadline):
                pass
        finally:
            while not search.done():
                solver.ctx.interrupt()
                wait([search], POLL_SECONDS)
    return z3.unknown if isinstance(search.exception(), z3.Z3Exception) else search.result()
