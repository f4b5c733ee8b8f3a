"""Changes to one character's sheet."""

from collections.abc import Callable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.powers import MAX_GRIFFES
from campaigns.words import Secondary
from characters.models import Character, Portrait
from core.errors import Conflict, Unchanged
from sessions.engine.move import Move, logged, thing
from sessions.models import Entry, Kind


def claim_name(move: Move, character: Character) -> None:
    """Two living player characters cannot share a name, and undo must not bring that about."""
    if not character.is_npc:
        move.touch(f"name:{character.name.casefold()}")


@logged
def edit(
    move: Move,
    *,
    character: Character,
    values: Mapping[str, Any],
    seen: Mapping[str, Any] | None = None,
    check: Callable[[Character, Mapping[str, Any]], None] | None = None,
) -> Entry:
    """`seen` is what the form showed when it was opened: only what was changed since then is written."""
    character = move.fetch(character)
    character.check_alive()
    current = {column: getattr(character, column) for column in values}
    # The nine scores stand or fall together: a merge could break the 20 points.
    changes = Conflict.merge(current, seen, values, together=Secondary.values)
    if not changes:
        raise Unchanged
    if check:
        check(character, changes)
    old_name = character.name
    was_full = character.full_tracks
    if "name" in changes:
        claim_name(move, character)
    move.change(character, **changes)
    if "name" in changes:
        claim_name(move, character)
    if changes.keys() & set(Secondary.values):
        move.touch(thing(character, "scores"))
        move.change(character, **character.healths_after_new_maximum(was_full))
    if "carry_capacity" in changes:
        move.touch(thing(character, "load"))
    return move.log(
        Kind.EDITED,
        [character],
        secret=character.is_secret,
        name=character.name,
        old_name=old_name,
        fields=sorted(changes),
        scores=[
            {
                "characteristic": key,
                "characteristic_name": move.campaign.house.custom_name(key),
                "before": current[key],
                "after": changes[key],
            }
            for key in Secondary.values
            if key in changes
        ],
    )


@logged
def set_portrait(move: Move, *, character: Character, jpeg: bytes | None) -> Entry:
    character = move.fetch(character)
    move.change(character, portrait=Portrait.objects.create(campaign=move.campaign, jpeg=jpeg) if jpeg else None)
    return move.log(Kind.PORTRAIT, [character], secret=character.is_secret, name=character.name)


@logged
def adjust_health(move: Move, *, character: Character, track: str, points: int) -> Entry:
    """Damage is negative. The result stays between 0 and the maximum."""
    character = move.fetch(character)
    character.check_alive()
    before, maximum = getattr(character, f"{track}_health"), getattr(character, f"max_{track}_health")
    after = min(maximum, max(0, before + points))
    if after == before:
        raise ValidationError(
            _("That health is already at %(health)s out of %(maximum)s for %(name)s.")
            % {"name": character.name, "health": before, "maximum": maximum}
        )
    move.rely_on(thing(character, "scores"))
    move.change(character, **{f"{track}_health": after})
    return move.log(
        Kind.HEALTH,
        [character],
        name=character.name,
        track=track,
        before=before,
        after=after,
        maximum=maximum,
    )


@logged
def adjust_griffes(move: Move, *, character: Character, amount: int) -> Entry:
    character = move.fetch(character)
    character.check_alive()
    add_griffes(move, character, amount)
    return move.log(Kind.GRIFFES, [character], secret=character.is_secret, name=character.name, amount=amount)


def add_griffes(move: Move, character: Character, amount: int) -> None:
    if not amount:
        raise ValidationError(_("Say how many Griffes."))
    if character.griffes + amount < 0:
        raise ValidationError(
            _("%(name)s does not have enough Griffes: %(griffes)s, where it takes %(amount)s.")
            % {"name": character.name, "griffes": character.griffes, "amount": -amount}
        )
    if character.griffes + amount > MAX_GRIFFES:
        raise ValidationError(_("A purse holds %s Griffes at most.") % MAX_GRIFFES)
    move.change(character, griffes=character.griffes + amount)
