"""A second campaign, with all that 1.1.0 stores and 1.0.0 did not. Changing it needs a new folder of files."""

from api.discord import setup
from api.models import Token
from campaigns.access import Role, Viewer
from campaigns.models import Campaign, User
from campaigns.powers import Gear
from sessions.engine.declaration import execute
from sessions.engine.facts import KINDS
from sessions.models import Entry
from sessions.moves import gear
from story.moves.filing import file_outline
from story.outline import Outline
from tests.support import Game, picture, scores

OUTLINE = Outline(
    title="The pie",
    objective="Steal it",
    notes="Ask [[Gontran]].",
    scenes=[
        {"title": "The yard", "text": "> Geese stare.\n\n[[Climb: Strength, Hard]] [[Map]] [[Dawn]] [[Geese]]"},
        {"title": "The cellar", "text": "[[Gontran]] sleeps on the [[Ladle]]."},
        {"title": "A mistake"},
    ],
    clocks=[{"name": "Dawn", "segments": 6}],
    npcs=[{"name": "Gontran", "emblem": "cook", "notes": "He is deaf."}, {"name": "Goose", "portrait": "goose"}],
    encounters=[{"name": "Geese", "cast": [{"npc": "Goose", "number": 2}]}],
    dossiers=[
        {"name": "Map", "kind": "place", "text": "From above.", "picture": "map"},
        {"name": "Letter", "text": "It is signed.", "notes": "It is forged."},
        {"name": "Who ate it?", "kind": "thread"},
    ],
    loot=["Ladle"],
)


class Story:
    def __init__(self):
        self.campaign = campaign = Campaign.objects.create(owner=User.objects.get(username="gm"), name="Heist")
        self.game, self.gm = Game(campaign), Viewer(campaign, Role.OWNER, user_id=campaign.owner_id)
        self.mission = file_outline(self.gm, OUTLINE, lambda _name: picture(size=(40, 30)))
        self.players = [Viewer(campaign, Role.PLAYER, campaign.seats.create(name=f"Seat {at}")) for at in (1, 2)]

    def do(self, move, viewer=None, **data):
        return execute(viewer or self.gm, move, data)

    def id_of(self, rows, name):
        return getattr(self.campaign, rows).get(name=name).pk

    def recruit(self):
        for name in ("Ana", "Bob", "Cid"):
            self.game.recruit(name=name, family="imp", quirk="Hums", grudge="Geese", keepsake="A cork", **scores())
        ana, bob, cid = (self.id_of("characters", name) for name in ("Ana", "Bob", "Cid"))
        self.do("redraw-face", character=bob)
        self.do("offer", characters=[ana, bob, cid])
        for player, character in zip(self.players, (ana, bob), strict=True):
            self.do("pick", player, offer=character)

    def first_session(self):
        plan, clock = self.mission.plans.get(), self.mission.clocks.get().pk
        self.do("shred", subject=f"scene-{self.mission.scenes.get(title='A mistake').pk}")
        self.do("edit-plan", plan=plan.pk, name="Geese", npcs=[self.id_of("characters", "Goose")], numbers=[3])
        self.do("start-scenario", draft=self.mission.pk)
        self.do("show-passage", text="Geese stare.")
        self.do("show-dossier", dossier=self.id_of("dossiers", "Letter"))
        self.do("hide-dossier", dossier=self.id_of("dossiers", "Letter"))
        self.do("show-dossier", dossier=self.id_of("dossiers", "Map"), seats=[self.players[0].seat.pk])
        self.do("reveal-clock", clock=clock)
        self.do("advance-clock", clock=clock, by=2)
        self.game.throw(call=True)
        self.do("pass", self.players[1], action=self.game.action.pk, character=self.id_of("characters", "Bob"))
        self.game.cancel()
        for move in ("close-thread", "reopen-thread"):
            self.do(move, thread=self.id_of("dossiers", "Who ate it?"))
        self.do("close-session")
        self.do("write-recap", session=self.mission.sessions.get().pk, recap="They met the geese.")

    def second_session(self):
        first, second = self.players
        self.do("open-session")
        self.do("go-to-scene", scene=self.mission.scenes.get(title="The cellar").pk)
        self.do("show-npc", npc=self.id_of("characters", "Gontran"))
        self.game.do(gear.edit, item=self.campaign.items.get(name="Ladle"), gear=Gear("Golden ladle"))
        self.do("reveal-item", item=self.id_of("items", "Golden ladle"))
        self.do("whisper", first, text="I pocket the cork.")
        self.do("write-notebook", first, text="Never trust [[Gontran]].")
        self.do("write-notebook", second, text="I ate it.")
        self.do("share-notebook", first, shared=True)
        death, ana = self.game.kill(self.campaign.characters.get(name="Bob")), self.id_of("characters", "Ana")
        self.do("ask-signal", first, death=death.pk, character=ana)
        self.do("put-off-signal", death=death.pk)
        self.do("pause", second)


def play():
    """After `scene.play`. Returns the mission, and the secret of a player's token."""
    story = Story()
    story.recruit()
    story.first_session()
    story.second_session()
    assert set(KINDS) - set(Entry.objects.values_list("kind", flat=True)) == set()
    setup.connect(story.gm, "http://127.0.0.1:9/hook", ["rolls", "story"], "fr")  # No test starts its sender.
    return story.mission, Token.issue(story.gm, "Overlay", is_gm=False)
