"""1.0.0 filed under no session what was recorded while one was adjourned. This finds the session.

A migration and the campaign file's upgrader both use it, so it reads plain data and none of today's classes.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any


def file_adjourned(entries: Iterable[dict[str, Any]], void_sessions: Collection[int]) -> Iterator[dict[str, Any]]:
    """Takes one campaign's entries in order, completes those that lack their session, and yields them."""
    latest: dict[int, int] = {}
    for entry in entries:
        mission, session = entry.get("mission_id"), entry.get("session_id")
        if mission and session and session not in void_sessions:
            latest[mission] = session
        elif mission in latest and not session:
            entry["session_id"] = latest[mission]
            # So that the session's opening cannot be undone from under it.
            entry["reads"] = sorted({*entry.get("reads", ()), f"play.session:{latest[mission]}:void"})
            yield entry
