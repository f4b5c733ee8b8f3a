"""What a lost round might cost. Damage stays the GM's call."""

MARGIN_PER_POINT = 6


def suggested_damage(margin: int) -> int:
    """House rule: for the losing side as a whole, 1 point, plus 1 for each full 6 of margin."""
    return 1 + abs(margin) // MARGIN_PER_POINT
