"""A campaign that has been played for years, in the words of the ready missions, for the search to go through."""

import re
from itertools import cycle
from pathlib import Path
from random import Random

from django.db import connection, transaction
from django.db.models import Value
from django.db.models.functions import Concat

import transfer
from benchmarks.pages import RARE
from benchmarks.play import PLAYERS, THROW
from benchmarks.tables import Seeded, seed
from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from characters.models import Character, Item, Status
from core.text import fold
from sessions.engine import search
from sessions.engine.declaration import execute
from sessions.engine.facts import Facts
from sessions.models import Death, Entry, Mission
from story.links import Links
from story.mentions.editing import pin_among
from story.models import Dossier, Scene

DOSSIERS, MISSIONS, SCENES_EACH, NPCS, ITEMS = 1_000, 30, 6, 150, 150
ENTRIES_A_DEATH = 300

_FOLDER = Path(transfer.__file__).parent
_TEXT = "\n".join(path.read_text("utf-8") for path in sorted(_FOLDER.glob("missions/*/fr/*.md")))
_WORDS = re.findall(r"[\w’]+[,.]?", _TEXT)


def _prose(dice: Random, length: int) -> str:
    """About that many characters. Words come as often as in the missions, and no two texts are the same."""
    words = dice.choices(_WORDS, k=1 + int(length * dice.uniform(0.5, 1.5) / 5.6))
    return "\n\n".join(" ".join(words[at : at + 50]) for at in range(0, len(words), 50))


def _with_names(dice: Random, length: int, names: list[str]) -> str:
    return " ".join(f"{_prose(dice, length // 2)} [[{name}]]" for name in dice.sample(names, 2))


def played_for_years(name: str, entries: int) -> Seeded:
    table, dice = seed(name, entries=0), Random(1)
    campaign = Campaign.objects.get(slug=table.slug)
    with transaction.atomic():
        _fill_files(campaign, dice)
        _fill_log(campaign, dice, entries)
        _bury(campaign, dice)
    if connection.vendor == "postgresql":  # It would have done so by itself over the years.
        connection.cursor().execute("VACUUM ANALYZE")
    return table


def _fill_files(campaign: Campaign, dice: Random) -> None:
    """A dossier has 800 characters of text and 400 of notes, on average. The ready missions' are shorter."""
    names = [f"{_prose(dice, 14)[:30]} no{number}" for number in range(DOSSIERS)]
    Dossier.objects.bulk_create(
        Dossier(
            campaign=campaign,
            kind=kind,
            name=name,
            folded_name=fold(name),
            text=_with_names(dice, 800, names) + f" {RARE}" * (number % (DOSSIERS // 5) == 0),
            gm_notes=_prose(dice, 400),
            is_public=number % 5 != 4,
        )
        for number, (name, kind) in enumerate(zip(names, cycle(Dossier.Kind.values), strict=False))
    )
    campaign.missions.update(number=MISSIONS + 1)  # The running one is always the last.
    missions = Mission.objects.bulk_create(
        Mission(
            campaign=campaign,
            number=number + 1,
            title=_prose(dice, 25),
            briefing=_prose(dice, 600),
            gm_notes=_prose(dice, 1200),
            status=Mission.Status.SUCCESS,
            pot=24,
            squad_size=6,
        )
        for number in range(MISSIONS)
    )
    scenes = [
        Scene(mission=mission, position=at, title=_prose(dice, 20), text=_with_names(dice, 1500, names))
        for mission in missions
        for at in range(SCENES_EACH)
    ]
    links = Links.read(campaign, missions[0])
    for scene in scenes:
        scene.links = links.as_written(scene)
    Scene.objects.bulk_create(scenes)
    sheet = campaign.characters.values()[0] | {"id": None, "seat_id": None, "is_npc": True, "status": Status.RESERVE}
    Character.objects.bulk_create(
        Character(**sheet | {"name": _prose(dice, 14), "description": _prose(dice, 300)}) for _npc in range(NPCS)
    )
    # Every dossier remembers what its names stand for, and ten of those have changed.
    pin_among(campaign, list(campaign.dossiers.all()))
    campaign.dossiers.filter(name__in=names[:10]).update(name=Concat("name", Value(" II")))
    Item.objects.bulk_create(Item(campaign=campaign, name=_prose(dice, 18)) for _item in range(ITEMS))


def _fill_log(campaign: Campaign, dice: Random, length: int) -> None:
    """Copies, with other words, of three rests, three rolls for six, two notes and a passage."""

    def do(move: str, **data: object) -> Entry:
        return execute(Viewer(campaign, Role.OWNER), move, data, dice=dice)[-1]

    start = campaign.entries.count()
    for move, data in [("note", {}), ("note", {"secret": True}), ("show-passage", {})]:
        do("rest")
        thrown = do("throw", **THROW, description="-")
        do("settle", action=thrown.action_id, step=thrown.sequence)
        do(move, text="-", **data)
    played = list(campaign.entries.filter(sequence__gt=start).values())
    entries, is_due = list[Entry](), False
    for sequence, row in zip(range(played[-1]["sequence"] + 1, length + 1), cycle(played), strict=False):
        typed = {key: _prose(dice, size) for key, size in [("description", 30), ("text", 200)] if key in row["facts"]}
        is_due |= not entries or sequence % (length // 5) == 0
        if is_due and "text" in typed and not row["secret"]:
            typed["text"], is_due = f"{typed['text']} {RARE}", False
        entries.append(Entry(**row | {"id": None, "sequence": sequence, "key": "", "facts": row["facts"] | typed}))
        search.index(entries[-1], Facts.of(entries[-1]))
    Entry.objects.bulk_create(entries, batch_size=500)
    search.add_lexicons(campaign)


def _bury(campaign: Campaign, dice: Random) -> None:
    """Each of the dead took part in a stretch of rolls, six at a time. Three NPCs were put away for each."""
    log = campaign.entries.filter(kind="roll")
    rolls, number = list(log.values_list("pk", flat=True)), campaign.entries.count() // ENTRIES_A_DEATH
    sheet = campaign.characters.values()[0] | {"id": None, "seat_id": None, "physical_health": 0}

    def gone(**more: object) -> Character:
        return Character(**sheet | {"name": _prose(dice, 14), "status": Status.DEAD} | more)

    dead = Character.objects.bulk_create(gone(player=f"Seat {at % PLAYERS}") for at in range(number))
    Character.objects.bulk_create(gone(is_npc=True) for _npc in range(3 * number))
    Death.objects.bulk_create(Death(character=one, cause=_prose(dice, 30), epitaph=_prose(dice, 30)) for one in dead)
    link, each = Entry.characters.through, len(rolls) // number
    links = (
        link(entry_id=roll, character_id=one.pk)
        for at, one in enumerate(dead)
        for roll in rolls[at * each : (at + PLAYERS) * each]
    )
    link.objects.bulk_create(links, batch_size=500)
