"""One form for each move. Its cleaned data are the keyword arguments of the function in `sessions.moves`."""

from sessions.forms import actions, base, characters, combat, deaths, gear, missions, notes

__all__ = ["actions", "base", "characters", "combat", "deaths", "gear", "missions", "notes"]
