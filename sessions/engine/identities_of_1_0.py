"""Entries of 1.0.0 know characters by name alone. This works out who they were, by playing the log again.

A migration and the campaign file's upgrader both use it, so it reads plain data and none of today's classes.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any

CHARACTER, ACTION = "characters.character", "play.action"
_FOLLOWED = {CHARACTER: ("name", "status", "void"), ACTION: ("current",)}

Rows = dict[str, MutableMapping[int, dict[str, Any]]]
Identities = dict[str, list[Any]]


@dataclass(frozen=True)
class OldEntry:
    sequence: int
    kind: str
    facts: Mapping[str, Any]
    # [model, id, column, before, after]
    changes: Sequence[Sequence[Any]]
    # The ids of the characters that it is filed under.
    about: Sequence[int]
    action_id: int | None


def identify(
    characters: Iterable[Mapping[str, Any]],
    actions: Iterable[Mapping[str, Any]],
    entries: Sequence[OldEntry],
    new_dict: Callable[[], MutableMapping[int, Any]] = dict,
) -> Iterator[Identities]:
    """Each entry's identities, in order. The rows are as they stand after the last entry.

    `new_dict` holds what grows with the log, and may be on disk.
    """
    rows: Rows = {
        CHARACTER: {row["id"]: dict(row) for row in characters},
        ACTION: new_dict(),
    }
    rows[ACTION].update((row["id"], {"current": row["current"]}) for row in actions)
    for entry in reversed(entries):  # Back to before the first.
        _apply(rows, entry, forwards=False)
    earlier: MutableMapping[int, tuple[OldEntry, Identities]] = new_dict()
    for entry in entries:
        if entry.kind == "undo":
            undone = [earlier[sequence] for sequence in entry.facts["undoes"]]
            for one, _found in reversed(undone):
                _apply(rows, one, forwards=False)
            found = {f"/target{place}": who for place, who in undone[-1][1].items()}
        else:
            _apply(rows, entry, forwards=True)
            found = {place: [pk, rows[CHARACTER][pk]["is_npc"]] for place, pk in _places(rows, entry) if pk}
        earlier[entry.sequence] = entry, found
        yield found


def _apply(rows: Rows, entry: OldEntry, *, forwards: bool) -> None:
    for model, pk, column, before, after in entry.changes:
        if column in _FOLLOWED.get(model, ()):
            rows[model][pk] |= {column: after if forwards else before}


def _places(rows: Rows, entry: OldEntry) -> Iterator[tuple[str, int | None]]:
    facts, characters = entry.facts, rows[CHARACTER]
    if entry.action_id and ("participants" in facts or entry.kind == "hand_rolled"):
        yield from _places_in_a_roll(entry, rows[ACTION][entry.action_id]["current"], characters)
        return
    # Of two namesakes, the one who gives or is replaced comes first, and so does its field.
    left = sorted(entry.about, key=lambda pk: (not _gives(entry, pk, characters[pk]), pk))
    names = [(f"/{key}", facts[key]) for key in ("giver", "replaces", "name") if facts.get(key)]
    for key in ("names", "squad", "survivors"):
        names += [(f"/{key}/{at}", name) for at, name in enumerate(facts.get(key, ()))]
    for place, name in names:
        yield place, _take(left, name, characters) or (left[0] if len(names) == len(left) == 1 else None)


def _places_in_a_roll(
    entry: OldEntry, roll: Mapping[str, Any], characters: Mapping[int, Mapping[str, Any]]
) -> Iterator[tuple[str, int | None]]:
    facts = entry.facts
    squad = [pk for pk, row in characters.items() if row["status"] == "squad" and not row["void"]]
    if entry.kind == "hand_rolled":
        # Among those who were dealt dice, one of whom may have gone on leave since.
        yield "/name", _take([hand["character"] for hand in roll["squad"]["hands"]], facts["name"], characters)
        return
    for path, told, side in [("", facts, roll["squad"]), ("/npcs", facts.get("npcs"), roll["against"])]:
        for at, (_participant, hand) in enumerate(
            zip(told["participants"], side["hands"], strict=False) if told else ()
        ):
            yield f"{path}/participants/{at}/name", hand["character"]
    for at, name in enumerate(facts["sat_out"]):
        yield f"/sat_out/{at}", _take(squad, name, characters)


def _take(candidates: list[int], name: str, characters: Mapping[int, Mapping[str, Any]]) -> int | None:
    found = next((pk for pk in candidates if characters[pk]["name"] == name), None)
    if found:
        candidates.remove(found)
    return found


def _gives(entry: OldEntry, pk: int, character: Mapping[str, Any]) -> bool:
    return character["status"] == "dead" or any(
        (column == "carrier_id" and before == pk) or (column == "griffes" and changed == pk and after < before)
        for _model, changed, column, before, after in entry.changes
    )
