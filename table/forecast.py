"""Before the roll: who would draw what, and the odds of it."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from campaigns.words import Difficulty
from sessions.moves.draws import draw, hand_of, on_their_feet, whole_squad
from sessions.rules import odds
from sessions.rules.action import Roll, Side
from sessions.rules.pool import Pool
from table.choices import Choices
from table.state import Table
from table.values import ActionValue, Sheet

CHART_WIDTH, CHART_HEIGHT = 300, 56


@dataclass(frozen=True)
class Chart:
    first: int
    last: int
    usual: tuple[int, int]
    npc_usual: tuple[int, int] | None
    # SVG paths, and where the threshold's line goes.
    failures: str
    successes: str
    npcs: str
    line: str

    @property
    def line_percent(self) -> int:
        """Where the threshold's label goes, short of the edges."""
        return min(88, max(12, round(100 * float(self.line) / CHART_WIDTH)))


@dataclass(frozen=True)
class Forecast:
    squad: Side
    npcs: Side | None
    threshold: int
    chance: Fraction | None
    # The name of each who could join too, and the chance if they did.
    with_one_more: tuple[tuple[str, Fraction | None], ...]
    expected_loss: Fraction
    npc_expected_loss: Fraction | None
    chart: Chart | None
    # Outside combat: each difficulty's key, and the chance that these dice would have against it.
    by_difficulty: tuple[tuple[str, Fraction | None], ...] = ()


def forecast(table: Table, choices: Choices) -> Forecast:
    roll = _roll(table, choices)
    candidates = [one for one in table.squad if one.social_health or choices.allow_loners]
    found = _forecast(table, roll, choices.characteristic, candidates)
    if roll.npcs:
        return found
    chances = (_chance(replace(roll, against=table.threshold(key)), roll.squad.dice) for key in Difficulty.values)
    return replace(found, by_difficulty=tuple(zip(Difficulty.values, chances, strict=True)))


def chance(table: Table, choices: Choices) -> Fraction | None:
    roll = _roll(table, choices)
    return _chance(roll, roll.squad.dice)


def _chance(roll: Roll, dice: int) -> Fraction | None:
    if roll.npcs:
        return odds.success(dice, ties_succeed=roll.ties_succeed, npc_dice=roll.npcs.dice)
    return odds.success(dice, ties_succeed=roll.ties_succeed, threshold=roll.threshold)


def _roll(table: Table, choices: Choices) -> Roll:
    against: Side | int
    if table.encounter and choices.in_combat:
        npcs = _picked(table.npcs, choices.npcs) or on_their_feet(table.npcs)
        against = draw(npcs, choices.npc_characteristic, table.encounter.pool)
    else:
        against = table.threshold(choices.difficulty) if choices.threshold is None else choices.threshold
    picked = _picked(table.squad, choices.participants) or whole_squad(table.squad, allow_loners=choices.allow_loners)
    return Roll(draw(picked, choices.characteristic, table.pool), against, table.campaign.house.ties_succeed)


def forecast_of_call(table: Table, action: ActionValue) -> Forecast:
    """With those who have declared so far, less any who have fallen since."""
    roll = action.roll
    if not action.is_declaring:
        found = _forecast(table, roll, action.characteristic, ())
        return replace(found, chance=_chance_so_far(roll), chart=None) if roll.squad.total else found
    roll = replace(roll, squad=_redrawn(roll.squad, table.squad, table.pool))
    if roll.npcs and table.encounter and table.is_gm:  # Players have no NPC's sheet.
        roll = replace(roll, against=_redrawn(roll.npcs, table.npcs, table.encounter.pool))
    return _forecast(table, roll, action.characteristic, table.squad)


def _chance_so_far(roll: Roll) -> Fraction:
    """Once some players have thrown their dice, and the others still hold theirs."""

    def of_beating(total: int) -> Fraction:
        above, tie = odds.against_threshold(len(roll.squad.unrolled), total - roll.squad.total)
        return above + tie * roll.ties_succeed

    theirs = len(roll.npcs.unrolled) if roll.npcs else 0
    chances = (
        odds.against_threshold(theirs, more)[1] * of_beating(roll.threshold + more)
        for more in range(theirs, 6 * theirs + 1)
    )
    return sum(chances, Fraction(0))


def _redrawn(side: Side, present: Sequence[Sheet], pool: Pool) -> Side:
    able = {one.pk for one in on_their_feet(present)}
    return Side.drawn([hand for hand in side.hands if hand.character in able], pool)


def _forecast(table: Table, roll: Roll, characteristic: str, candidates: Sequence[Sheet]) -> Forecast:
    pool, squad, npcs, encounter = table.pool, roll.squad, roll.npcs, table.encounter
    npc_dice, threshold = (npcs.dice, 0) if npcs else (None, roll.threshold)
    others = [one for one in on_their_feet(candidates) if all(hand.character != one.pk for hand in squad.hands)]
    return Forecast(
        squad=squad,
        npcs=npcs,
        threshold=threshold,
        chance=_chance(roll, squad.dice),
        with_one_more=tuple(
            (one.name, _chance(roll, sum(pool.draw([squad.dice, hand_of(one, characteristic).score]))))
            for one in others
        ),
        expected_loss=odds.expected_loss(squad.dice, pool.cemetery),
        npc_expected_loss=odds.expected_loss(npcs.dice, encounter.pool.cemetery) if npcs and encounter else None,
        chart=_chart(squad.dice, npc_dice, threshold, roll.ties_succeed) if squad.dice else None,
    )


def _picked(present: Sequence[Sheet], ids: Sequence[int]) -> list[Sheet]:
    return [one for pk in ids for one in on_their_feet(present) if one.pk == pk]


def _likely(law: Mapping[int, float], share: float) -> tuple[int, int]:
    """The narrowest range, centred like the law itself, that holds this share of the totals."""
    totals, outside, skipped = sorted(law), 0.0, 0
    while outside + 2 * law[totals[skipped]] <= 1 - share:
        outside += 2 * law[totals[skipped]]
        skipped += 1
    return totals[skipped], totals[-1 - skipped]


@functools.lru_cache(maxsize=1024)
def _chart(dice: int, npc_dice: int | None, threshold: int, ties_succeed: bool) -> Chart:
    """The squad's totals as bars, against the threshold's line or the outline of the NPCs' totals."""
    ours = odds.distribution(dice)
    theirs = odds.distribution(npc_dice) if npc_dice else {}
    in_combat = npc_dice is not None
    ends = [*_likely(ours, 0.999), *(_likely(theirs, 0.999) if theirs else ()), *(() if in_combat else [threshold])]
    first, last = min(ends), max(ends)
    step = CHART_WIDTH / (last - first + 1)
    scale = (CHART_HEIGHT - 4) / max([*ours.values(), *theirs.values()])

    def steps(law: Mapping[int, float], start: int, stop: int) -> str:
        totals = [total for total in law if max(start, first) <= total <= min(stop, last)]
        tops = "".join(f"V{CHART_HEIGHT - law[total] * scale:.1f}h{step:.2f}" for total in totals)
        return f"M{(totals[0] - first) * step:.1f} {CHART_HEIGHT}{tops}V{CHART_HEIGHT}" if totals else ""

    to_reach = threshold if ties_succeed else threshold + 1
    lowest_success = 0 if in_combat else to_reach
    return Chart(
        first=first,
        last=last,
        usual=_likely(ours, 0.8),
        npc_usual=_likely(theirs, 0.8) if theirs else None,
        failures=steps(ours, first, lowest_success - 1),
        successes=steps(ours, lowest_success, last),
        npcs=steps(theirs, first, last),
        line="" if in_combat else f"{min(CHART_WIDTH - 1, max(1, (lowest_success - first) * step)):.1f}",
    )
