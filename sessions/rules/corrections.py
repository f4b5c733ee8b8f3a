"""Putting a mistyped roll right, without rolling again the dice that the table has seen."""

from sessions.rules.action import UNROLLED, Side
from sessions.rules.dice import Faces


def rolled_by_the_app(side: Side) -> dict[int, Faces]:
    """The hands that were not typed, by character."""
    return {
        hand.character: tuple(face for _position, face in dice)
        for hand, dice in side.dealt
        if dice and all(face != UNROLLED and position not in side.typed_positions for position, face in dice)
    }


def keeping(drawn: Side, earlier: Side, typed: int = 0) -> Side:
    """House rule: whoever draws as many dice as before keeps those that the app rolled for them.

    `typed` is the number of faces typed now. Those typed for the whole side replace them all.
    """
    side = drawn
    for character, faces in rolled_by_the_app(earlier).items():
        if len(positions := drawn.positions_of(character)) == len(faces):
            side = side.with_faces(positions, faces)
    return drawn if typed and (typed == drawn.dice or not side.unrolled) else side
