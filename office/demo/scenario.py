"""The demo's last mission: a scenario of our own, written out and played as far as its second scene."""

from pathlib import Path

from django.utils.translation import gettext as _

from campaigns.access import Role, Viewer
from campaigns.words import Emblem, Secondary
from core.models import token_of
from office.demo.game_master import GameMaster
from office.demo.stories import Story, marked, marked_name
from sessions.engine.declaration import execute
from sessions.models import Mission
from story import marks
from story.models import Dossier, Picture, Scene

PLAN = Path(__file__).with_name("plan.webp")


def _names() -> dict[str, str]:
    """What the scenes name. Those that no player knows of yet bear the mark."""
    return {
        "dawn": _("Dawn"),
        "plan": _("Plan of the manor"),
        "list": _("Laundry list"),
        "alarm": marked_name(_("Suspicions")),
        "vow": marked_name(_("The paladin's vow")),
        "washerwoman": marked_name(_("Mother Suds")),
        "goose": marked_name(_("Guard goose")),
        "paladin": marked_name(_("Sir Aldebert")),
        "patrol": marked_name(_("The night watch")),
        "awakening": marked_name(_("A rude awakening")),
        "peg": marked_name(_("Blessed clothes peg")),
    }


def _scenes() -> list[tuple[str, str, str]]:
    """The title, the passage to read, and what is the GM's alone."""
    return [
        (
            _("At the foot of the wall"),
            _("The manor sleeps under the moon. It smells of soap and virtue, and the wall is twelve goblins high."),
            _(
                "The gate is not locked, but nobody ever tries it.\n\n"
                "- [[Dig under the laundry: Strength, Easy]]\n"
                "- [[Climb the ivy: Agility, Hard]]\n\n"
                "Either way, it takes time: advance [[%(dawn)s]]."
            ),
        ),
        (
            _("The laundry"),
            _("You come up between two steaming tubs. A huge woman turns round, a wet shirt in each fist."),
            _(
                "[[%(washerwoman)s]] has not been paid since Easter.\n\n"
                "- [[Win over the washerwoman: Charisma, Easy]], and she draws the [[%(plan)s]].\n"
                "- [[Search the baskets: Perception, Medium]] turns up the [[%(peg)s]].\n"
                "- [[Cross the yard under a sheet: Cunning, Hard]]\n\n"
                "Whoever can read notices the [[%(list)s]]. Each noise advances [[%(alarm)s]]. "
                "When it is full: [[%(patrol)s]].\n\n"
                "> Outside, something goes “honk”. Something else answers."
            ),
        ),
        (
            _("The bedchamber"),
            _("A suit of armour snores in a four-poster bed. Two socks stick out, glowing faintly."),
            _(
                "[[%(paladin)s]] sleeps with his legs crossed. [[%(vow)s]] hangs over the bed.\n\n"
                "- [[Tell left from right: Mind, Medium]]\n"
                "- [[Swap it for a convincing eel: Cunning, Hard]]\n\n"
                "On a failure, or when [[%(dawn)s]] is full: [[%(awakening)s]]."
            ),
        ),
        (
            _("The getaway"),
            _("A cock crows. Behind you, a great voice asks why its foot is wriggling."),
            _(
                "[[Run, all in the same direction: Physique, Medium]]. "
                "Back in the Realms, the clerk checks the order: it was for a glove."
            ),
        ),
    ]


def write(gm: GameMaster, story: Story) -> Mission:
    names = _names()
    gm.do("draft", title=gm.title_for(story), objective=story.objective)
    mission = gm.campaign.missions.get(status=Mission.Status.DRAFT)
    _cast(gm, mission, names)
    _dossiers(gm, names)
    gm.send("add-clock", mission=mission.pk, name=names["dawn"], segments=6)
    gm.send("add-clock", mission=mission.pk, name=names["alarm"], segments=4)
    gm.do("add-typed-item", name=names["peg"], weight=0, price=12)
    for title, passage, text in _scenes():
        gm.send(
            "add-scene", mission=mission.pk, title=marked_name(title), text=f"> {passage}\n\n{marked(text % names)}"
        )
    return mission


def _cast(gm: GameMaster, mission: Mission, names: dict[str, str]) -> None:
    def npc(name: str, emblem: Emblem, scores: list[int], notes: str) -> int:
        sheet = {"emblem": emblem, **dict(zip(Secondary.values, scores, strict=True))}
        made = gm.do("create-npcs", name=name, number=1, carry_capacity=4, **sheet).characters.get()
        gm.do("gm-notes", subject=token_of(made), gm_notes=marked(notes))
        return made.pk

    npc(
        names["washerwoman"],
        Emblem.PEASANT,
        [5, 2, 4, 2, 3, 2, 3, 3, 4],
        _("Calls everybody “my duck”. Wrings out liars."),
    )
    goose = npc(
        names["goose"], Emblem.BIRD, [2, 3, 2, 1, 4, 2, 1, 1, 5], _("Goes for the ankles. Can be bought with bread.")
    )
    paladin = npc(
        names["paladin"], Emblem.KNIGHT, [5, 2, 5, 2, 1, 1, 5, 2, 4], _("Announces each blow before he strikes it.")
    )
    gm.do("plan", mission=mission.pk, name=names["patrol"], npcs=[goose], numbers=[3])
    gm.do("plan", mission=mission.pk, name=names["awakening"], npcs=[paladin, goose], numbers=[1, 1])


def _dossiers(gm: GameMaster, names: dict[str, str]) -> None:
    plan = gm.dossier(
        names["plan"],
        Dossier.Kind.PLACE,
        text=_("Drawn on a pillowcase. “Follow the dots, and do not look the geese in the eye.”"),
        gm_notes=marked(_("She has circled the wrong foot.")),
    )
    gm.send("dossier-picture", dossier=plan, picture=Picture.of_file(PLAN.read_bytes()))
    laundry = _("Six shirts, one tabard, seven right socks. **No left sock for eleven years.**")
    gm.dossier(names["list"], Dossier.Kind.CLUE, text=laundry)
    vow = _("“May my faith last as long as this sock stays on my foot.” Embroidered by his mother.")
    gm.dossier(names["vow"], Dossier.Kind.THREAD, text=marked(vow))


def play(gm: GameMaster, mission: Mission) -> None:
    """It stops as the plan goes up on the screens, with the yard still to cross."""
    names = _names()
    wall, laundry, *_later = mission.scenes.all()
    dawn, alarm = mission.clocks.all()
    dossiers = {dossier.name: dossier.pk for dossier in gm.campaign.dossiers.all()}
    gm.do("start-scenario", draft=mission.pk)
    gm.keep_secrets()
    gm.do("reveal-clock", clock=dawn.pk)
    _read_and_roll(gm, wall)
    gm.do("advance-clock", clock=dawn.pk, by=2)
    gm.do("advance-clock", clock=alarm.pk)
    gm.do("go-to-scene", scene=laundry.pk)
    gm.do("show-dossier", dossier=dossiers[names["list"]], seats=[gm.squad[0].seat_id])
    _read_and_roll(gm, laundry)
    gm.do("advance-clock", clock=dawn.pk)
    gm.do("show-dossier", dossier=dossiers[names["plan"]])
    _take_notes(gm)


def _take_notes(gm: GameMaster) -> None:
    """With no mark, since each of these has a player who may read it."""
    scribe, plotter = (Viewer(gm.campaign, Role.PLAYER, seat) for seat in gm.campaign.seats.all()[:2])
    execute(scribe, "write-notebook", {"text": _("Count the socks before we leave. **Nobody** rings the bell.")})
    execute(scribe, "share-notebook", {"shared": True})
    execute(plotter, "write-notebook", {"text": _("If it goes wrong, say that it was the others' idea.")})


def _read_and_roll(gm: GameMaster, scene: Scene) -> None:
    """Its first passage and its first roll."""
    house = gm.campaign.house
    gm.do(
        "show-passage", text=next(one for one in marks.read(scene.text, house) if isinstance(one, marks.Passage)).text
    )
    gm.force(marks.rolls_in(scene.text, house)[0], success=True)
