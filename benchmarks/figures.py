"""A figure is in milliseconds, unless its name says otherwise."""

import statistics
from collections.abc import Sequence

Figures = dict[str, float]


def p50(seconds: Sequence[float]) -> float:
    return 1000 * statistics.median(seconds)


def p95(seconds: Sequence[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20)[-1]
