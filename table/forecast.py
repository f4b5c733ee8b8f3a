"""Before the roll: who would draw what, and the odds of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from characters.models import Character
from sessions.moves.draws import draw, whole_squad
from sessions.rules import odds
from sessions.rules.action import Roll, Side
from table.state import Table

CHART_WIDTH, CHART_HEIGHT = 300, 56


@dataclass(frozen=True)
class Forecast:
    squad: Side
    npcs: Side | None
    threshold: int
    chance: Fraction | None
    # The chance if this character joined too.
    with_one_more: list[tuple[Character, Fraction | None]]
    expected_loss: Fraction
    npc_expected_loss: Fraction | None
    chart: dict[str, Any] | None


def forecast(table: Table, choices: Mapping[str, Any]) -> Forecast:
    """`choices` are those of a throw or of a round."""
    mission, encounter = table.mission, table.encounter
    assert mission
    against: Side | int
    if encounter and "npc_characteristic" in choices:
        npcs = _still_in(table.npcs, choices["npcs"]) or table.npcs
        against = draw(npcs, choices["npc_characteristic"], encounter.pool)
    elif (against := choices.get("threshold")) is None:  # type: ignore[assignment]
        against = mission.threshold(choices.get("difficulty") or "medium")
    allow_loners = choices.get("allow_loners", False)
    picked = _still_in(table.squad, choices.get("participants")) or whole_squad(table.squad, allow_loners=allow_loners)
    roll = Roll(draw(picked, choices["characteristic"], mission.pool), against, table.campaign.house.ties_succeed)
    return _forecast(
        table, roll, choices["characteristic"], [one for one in table.squad if one.social_health or allow_loners]
    )


def forecast_of_call(table: Table) -> Forecast:
    """For the action that the GM has called, with those who have declared so far."""
    assert table.action
    assert table.roll
    return _forecast(table, table.roll, table.action.characteristic, table.squad if table.action.is_declaring else [])


def _forecast(table: Table, roll: Roll, characteristic: str, candidates: list[Character]) -> Forecast:
    assert table.mission
    pool, squad, npcs = table.mission.pool, roll.squad, roll.npcs
    npc_dice, threshold = (npcs.dice, 0) if npcs else (None, roll.threshold)

    def chance_of(dice: int) -> Fraction | None:
        return odds.success(dice, ties_succeed=roll.ties_succeed, threshold=threshold, npc_dice=npc_dice)

    others = [one for one in candidates if all(hand.character != one.pk for hand in squad.hands)]
    return Forecast(
        squad=squad,
        npcs=npcs,
        threshold=threshold,
        chance=chance_of(squad.dice),
        with_one_more=[
            (one, chance_of(sum(pool.draw([squad.dice, one.build.score(characteristic)])))) for one in others
        ],
        expected_loss=odds.expected_loss(squad.dice, pool.cemetery),
        npc_expected_loss=odds.expected_loss(npcs.dice, table.encounter.cemetery) if npcs and table.encounter else None,
        chart=_chart(squad.dice, npc_dice, threshold, roll.ties_succeed) if squad.dice else None,
    )


def _still_in(present: list[Character], picked: list[Character] | None) -> list[Character]:
    by_pk = {character.pk: character for character in present}
    return [by_pk[character.pk] for character in picked or () if character.pk in by_pk]


def _likely(law: Mapping[int, float], share: float) -> tuple[int, int]:
    """The narrowest range, centred like the law itself, that holds this share of the totals."""
    totals, outside, skipped = sorted(law), 0.0, 0
    while outside + 2 * law[totals[skipped]] <= 1 - share:
        outside += 2 * law[totals[skipped]]
        skipped += 1
    return totals[skipped], totals[-1 - skipped]


def _chart(dice: int, npc_dice: int | None, threshold: int, ties_succeed: bool) -> dict[str, Any]:
    """The squad's totals as bars, against the threshold's line or the outline of the NPCs' totals."""
    ours = odds.distribution(dice)
    theirs = odds.distribution(npc_dice) if npc_dice else {}
    ends = [
        *_likely(ours, 0.999),
        *(_likely(theirs, 0.999) if theirs else () if npc_dice == 0 else (threshold,)),
    ]
    first, last = min(ends), max(ends)
    step = CHART_WIDTH / (last - first + 1)
    scale = (CHART_HEIGHT - 4) / max([*ours.values(), *theirs.values()])

    def steps(law: Mapping[int, float], start: int, stop: int) -> str:
        totals = [total for total in law if max(start, first) <= total <= min(stop, last)]
        tops = "".join(f"V{CHART_HEIGHT - law[total] * scale:.1f}h{step:.2f}" for total in totals)
        return f"M{(totals[0] - first) * step:.1f} {CHART_HEIGHT}{tops}V{CHART_HEIGHT}" if totals else ""

    lowest_success = 0 if npc_dice is not None else threshold if ties_succeed else threshold + 1
    return {
        "first": first,
        "last": last,
        "usual": _likely(ours, 0.8),
        "npc_usual": theirs and _likely(theirs, 0.8),
        "failures": steps(ours, first, lowest_success - 1),
        "successes": steps(ours, lowest_success, last),
        "npcs": steps(theirs, first, last),
        "line": "" if npc_dice is not None else f"{min(CHART_WIDTH - 1, max(1, (lowest_success - first) * step)):.1f}",
    }
