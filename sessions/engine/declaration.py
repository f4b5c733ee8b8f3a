"""Declaring a move, and the one way to make it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any, TypeVar

from django.core.exceptions import ValidationError

from campaigns.access import Viewer
from characters.models import Character, Item
from characters.models.character import IN_PLAY
from core.errors import Conflict, Forbidden, Refusal
from sessions.engine.inputs import Inputs
from sessions.engine.move import Move
from sessions.models import Entry

Function = TypeVar("Function", bound=Callable[..., Entry | None])


@dataclass(frozen=True)
class Declaration:
    function: Callable[..., Entry | None]
    inputs: Inputs
    players: Callable[..., bool] | None
    has_own_page: bool
    is_anonymous: bool
    is_quiet: bool

    def allows(self, viewer: Viewer, arguments: Mapping[str, Any]) -> bool:
        if viewer.is_gm or self.players is None:
            return viewer.is_gm
        _viewer, *wanted = inspect.signature(self.players).parameters
        return self.players(viewer, **{name: arguments.get(name) for name in wanted})


MOVES: dict[str, Declaration] = {}


def declare(
    name: str,
    *,
    players: Callable[..., bool] | None = None,
    has_own_page: bool = False,
    is_anonymous: bool = False,
    is_quiet: bool = False,
) -> Callable[[Function], Function]:
    """Makes a move of a function, whose keyword arguments are its inputs. Its address is /c/SLUG/moves/NAME/.

    It is the GM's alone, unless `players` says otherwise: that is given the viewer, and the inputs that it names.
    A move that `has_own_page` has no such address. One that logs nothing, such as writing a scene, cannot be undone.
    The address of one that `is_anonymous` keeps no trace of who posted to it.
    One that `is_quiet` changes nothing that a live page shows, so none is read again after it.
    """

    def register(function: Function) -> Function:
        if name in MOVES:
            raise TypeError(f"There is already a move called {name}.")
        MOVES[name] = Declaration(function, Inputs(function), players, has_own_page, is_anonymous, is_quiet)
        return function

    return register


def execute(
    viewer: Viewer,
    name: str,
    data: Mapping[str, Any],
    key: str = "",
    *,
    dice: Random | None = None,
    now: datetime | None = None,
) -> list[Entry]:
    """Makes a move, wholly or not at all. Returns its entries, or raises a `Refusal`.

    `data` has the form's fields. A `key` that was seen before does nothing, and returns the entry that it ended with.
    """
    declared = MOVES[name]
    if not viewer.is_gm and not (viewer.seat and declared.players):
        raise Forbidden
    try:
        with Move.begin(viewer, key, dice=dice, now=now, is_quiet=declared.is_quiet) as move:
            if move.earlier_result:
                return [move.earlier_result]
            # Under the lock, so that what is checked is what is changed.
            arguments = declared.inputs.read(move.viewer, data)
            if not declared.allows(move.viewer, arguments):
                raise Forbidden
            declared.function(move, **arguments)
    except Conflict as conflict:
        raise Conflict(conflict.theirs, conflict.mine, declared.inputs.fields) from conflict
    except Refusal:
        raise
    except ValidationError as error:
        raise Refusal(error.messages) from error
    return move.entries


# The usual answers for `players`.


def own_character(viewer: Viewer, character: Character | None) -> bool:
    return bool(character and viewer.controls(character) and character.status in IN_PLAY)


def own_holder(viewer: Viewer, holder: Character | Item) -> bool:
    return own_character(viewer, holder.carrier if isinstance(holder, Item) else holder)
