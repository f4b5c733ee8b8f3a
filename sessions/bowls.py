from dataclasses import dataclass

from sessions.rules.pool import Pool


@dataclass(frozen=True)
class ShownBowls:
    """What `sessions/bowls.html` draws."""

    pool: Pool
    # The dice that are on the table, and so out of the Pot.
    drawn: int = 0
    # What has just been done to them.
    pot_change: int = 0
    cemetery_change: int = 0

    @property
    def pot(self) -> int:
        return self.pool.pot - self.drawn
