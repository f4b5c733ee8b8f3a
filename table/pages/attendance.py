"""Who is connected. Only GMs see it."""

from core.presence import lamp
from core.regions import Region, region
from table.state import Table

SCREEN = "screen"


def name(*, user: int | None = None, seat: int | None = None) -> str:
    """A listener's, in `core.presence`. With neither an account nor a seat, it is the room's screen."""
    return f"gm{user}" if user else f"seat{seat}" if seat else SCREEN


def state(who: str, connected: frozenset[str], label: str = "") -> Region:
    """A lamp, with "online" or "offline". Given a label, it shows that, and the word is for screen readers."""
    return region(f"presence-{who}", "table/parts/presence.html", lamp=lamp(who, connected), label=label)


def line(table: Table, connected: frozenset[str]) -> Region:
    seats = [state(name(seat=seat.pk), connected, seat.name) for seat in table.seats]
    return region("attendance", "table/parts/attendance.html", seats=seats, screen=lamp(SCREEN, connected))
