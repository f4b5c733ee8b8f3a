"""The room's screen: a stage, with the squad on one side, its foes on the other and the bowls in front."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from urllib.parse import urlsplit

from django.urls import reverse

from core.regions import MAIN, Region, region
from sessions.engine.facts import Facts, Group
from sessions.engine.lines import LogLine
from sessions.moves.actions import Settled
from sessions.moves.deaths import Died
from sessions.moves.missions import MissionEnded, MissionStarted, SessionClosed
from sessions.rules.action import Side
from sessions.rules.pool import Pool
from story.moves.scenes import SceneEntered
from story.moves.showing import Shown as SomethingShown
from table.forecast import forecast_of_call
from table.pages import players, recap, shared
from table.pages.shared import part
from table.state import Table
from table.values import ActionValue, Badge

TICKER_LINES = 2
# A death stays up until the story moves on, or for this many entries besides the steps of a roll.
MOURNING_ENTRIES = 8
MOVING_ON = (Settled, SceneEntered, SessionClosed, MissionStarted, MissionEnded)


def page(table: Table, token: str, origin: str, *, is_overlay: bool) -> Region:
    """`token` is the screen's own, which its pictures' addresses carry. `origin` is where phones find the server."""
    centre, notices = list(_centre(table, token, origin)), list(_notices(table, token))
    if not (centre or notices):
        notices = [_notice("lull", players.idle(table))]
    return region(
        MAIN,
        "table/screen/page.html",
        heading=part(table, "heading", "screen/page.html#heading", mission=table.mission, session=table.session),
        clocks=table.clocks and region("clocks", "table/screen/page.html#clocks", clocks=table.clocks),
        scenery=region("scenery", "table/screen/scenery.html", in_realms=table.campaign.in_realms),
        notices=notices,
        centre=centre,
        squad=_squad(table, token),
        foes=table.opponents and _foes(table, token),
        pools=shared.pools(table) or "",
        ticker=_ticker(table),
        is_paused=table.is_paused,
        # Over a video, the middle is left clear.
        squad_takes_the_stage=not (centre or is_overlay),
    )


def _centre(table: Table, token: str, origin: str) -> Iterator[Region]:
    if shown := next(iter(table.shown), None):
        npc = shown.npc and _with_face(shown.npc, token)
        yield region("shown", "table/screen/shown.html", shown=replace(shown, npc=npc), token=token)
    if table.action:
        yield _dice(table, table.action)
    elif (last := table.last_session) and not shown and (last.slide or not table.screen_invitation):
        told = recap.projection(table, last)
        characters = tuple(_with_face(one, token) for one in told.characters)
        yield region("previously", "table/screen/recap.html", told=replace(told, characters=characters), token=token)
    if table.screen_invitation:
        yield region("invitation", "table/screen/page.html#invitation", address=origin + table.screen_invitation)


def _notices(table: Table, token: str) -> Iterator[Region]:
    template = "table/screen/notices.html"
    if dead := _just_dead(table):
        yield _notice("deaths", *(_obituary(table, line, token) for line in dead))
    elif table.news:
        newcomer = _with_face(table.newcomer, token) if table.newcomer else None
        yield _notice("paperwork", region("news", "table/parts/public.html#news", entry=table.news, newcomer=newcomer))
    if table.action:
        return
    if table.mission and not table.pool.pot:
        yield _notice("dry", region("empty-pot", "table/parts/public.html#empty_pot"))
    if table.result:
        yield _notice("last-roll", region("result", f"{template}#result", entry=table.result))


def _notice(name: str, *content: Region) -> Region:
    return region(name, "table/screen/notices.html#notice", name=name, content=list(content))


def _just_dead(table: Table) -> list[LogLine]:
    """Oldest first."""
    told = [line for line in table.entries if line.can_be_undone and not line.facts.is_step][:MOURNING_ENTRIES]
    recent = takewhile(lambda line: not _ends_mourning(line.facts), told)
    return [line for line in recent if isinstance(line.facts, Died)][::-1]


def _ends_mourning(facts: Facts) -> bool:
    return isinstance(facts, MOVING_ON) or (facts.group == Group.REINFORCEMENT and not facts.is_aftermath)


def _obituary(table: Table, line: LogLine, token: str) -> Region:
    """The death's row has the epitaph that was written afterwards. In the Realms there is only the entry."""
    death = table.death_of(line.facts.about[0].id)
    values = {"words": death or line.facts, "character": death and _with_face(death.character, token)}
    return region(f"obituary{line.sequence}", "table/screen/notices.html#obituary", entry=line, **values)


def _dice(table: Table, action: ActionValue) -> Region:
    def side(number: int, dice: Side, pool: Pool) -> Region:
        pots = action.is_rolled and (pool.pot, pool.settle(dice.faces).pot)
        return region(f"side{number}", "table/screen/dice.html#side", number=number, side=dice, pots=pots)

    roll = action.roll
    sides = [side(1, roll.squad, table.pool)]
    if roll.npcs and table.encounter:
        sides.append(side(2, roll.npcs, table.encounter.pool))
    odds = forecast_of_call(table, action) if table.shows_odds and not action.is_rolled else None
    values = {"action": action, "sides": sides, "chance": odds and odds.chance, "passed": table.passed_names}
    return part(table, "action", "screen/dice.html", **values)


def _squad(table: Table, token: str) -> Region:
    template = "table/screen/troupe.html"
    living = [
        region(f"fellow{one.pk}", f"{template}#fellow", character=_with_face(one.badge, token), tracks=one.tracks)
        for one in table.squad
    ]
    fallen = tuple(_with_face(death.character, token) for death in table.waiting)
    return region("squad", f"{template}#squad", living=living, fallen=fallen)


def _foes(table: Table, token: str) -> Region:
    npcs = tuple(_with_face(one, token) for one in table.opponents)
    return region("foes", "table/screen/troupe.html#foes", npcs=npcs, fight=table.encounter and table.encounter.name)


def _with_face(one: Badge, token: str) -> Badge:
    """The screen has no seat, and so cannot load a portrait from its usual address."""
    if not one.portrait_url:
        return one
    address = reverse("screen_portrait", args=[token, one.pk])
    return replace(one, portrait_url=f"{address}?{urlsplit(one.portrait_url).query}")


def _ticker(table: Table) -> Region:
    lines = [line for line in table.entries if not (line.undone or isinstance(line.facts, SomethingShown))]
    latest = next(iter(table.entries), None)
    return region("ticker", "table/screen/page.html#ticker", lines=tuple(lines[:TICKER_LINES]), latest=latest)
