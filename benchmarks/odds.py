"""How long the odds take when nothing is cached."""

import subprocess
import sys

from benchmarks.figures import Figures, p50


def odds() -> Figures:
    """In a new process each time, for it to be cold."""
    script = """if True:
        import time
        from sessions.rules import odds
        for _twice in range(2):
            start = time.perf_counter()
            odds.success(48, npc_dice=48, ties_succeed=False), odds.expected_loss(48, 8), odds.distribution(48)
            print(time.perf_counter() - start)"""
    runs = [subprocess.check_output([sys.executable, "-c", script]).split() for _run in range(5)]
    return {name: p50([float(run[at]) for run in runs]) for at, name in enumerate(["odds_cold_ms", "odds_cached_ms"])}


def rehearsal() -> Figures:
    """Thirty rolls on a Pot of 32, in a new process each time. Each asks for the whole Pot, which is the most work."""
    script = """if True:
        import time
        from sessions.rules.rehearsal import rehearse
        start = time.perf_counter()
        rehearse(32, [(32, 10 + 3 * roll) for roll in range(30)])
        print(time.perf_counter() - start)"""
    return {"rehearsal_ms": p50([float(subprocess.check_output([sys.executable, "-c", script])) for _run in range(5)])}
