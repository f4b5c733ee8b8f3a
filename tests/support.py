"""Short ways to set a scene."""

import io
import zipfile

import pypdf
from asgiref.sync import async_to_sync
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from campaigns.access import Role, Viewer
from campaigns.powers import Effect, Gear, Power, Reach
from campaigns.words import Secondary
from characters.models import Character, Item
from sessions.engine.declaration import MOVES
from sessions.engine.move import Move
from sessions.models import Action, Mission
from sessions.moves import actions, deaths, draws, npcs, recruits
from sessions.moves.undo import undo


def picture(form="JPEG", size=(8, 8), mode="RGB", **options):
    """Red on the left, blue on the right."""
    image, output = Image.new(mode, size, "red"), io.BytesIO()
    image.paste("blue", (size[0] // 2, 0, *size))
    image.save(output, form, **options)
    return output.getvalue()


def upload(content, name="file"):
    return {"file": SimpleUploadedFile(name, content)}


def content_of(response):
    async def read():
        return b"".join([chunk async for chunk in response])

    return async_to_sync(read)() if response.streaming else response.content


def text_of(response):
    content = content_of(response)
    if content.startswith(b"%PDF"):
        return "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages)
    if response.get("Content-Type") == "application/zip":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"\n".join(name.encode() + b"\n" + archive.read(name) for name in archive.namelist())
    return content.decode(errors="replace")


JPEG = picture()
AVERAGE = "3 2 2  2 2 2  3 2 2"
BRUTE = "5 5 4  1 1 1  1 1 1"


def scores(text=AVERAGE):
    return dict(zip(Secondary.values, map(int, text.split()), strict=True))


def make(campaign, name="Zog", build=AVERAGE, family="goblin", **fields):
    """A character made as one would from the shell."""
    return Character.objects.create(campaign=campaign, name=name, family=family, **scores(build), **fields)


def magic(effect=Effect.ADD, amount=2, reach=Reach.OWN, uses=3, weight=1, name="Ladle"):
    return Gear(name, weight, 0, Power(name, effect, amount, reach, uses))


def give(character, gear=None):
    item = Item.from_gear(gear or magic(), campaign=character.campaign, carrier=character)
    item.save()
    return item


def fresh(row):
    return type(row)._base_manager.get(pk=row.pk)


def set_house(campaign, **settings):
    campaign.house_settings = settings
    campaign.save(update_fields=["house_settings"])


class Game:
    """Plays moves in one campaign."""

    def __init__(self, campaign):
        self.campaign = campaign

    def do(self, function, source=None, **arguments):
        """Calls a move's function as the GM, with rows rather than a form's fields."""
        with Move.begin(Viewer(self.campaign, Role.OWNER), dice=source) as move:
            return function(move, **arguments)

    def undo(self):
        return self.do(undo, entry=self.campaign.entries.in_force().last())

    def recruit(self, to_squad=True, **sheet):
        return self.do(recruits.recruit, sheet=sheet, to="squad" if to_squad else "reserve")

    def create_npc(self, **sheet):
        return self.do(npcs.create, sheet=sheet)

    def cancel(self):
        return self.do(actions.cancel, action=self.action, step=self.action.step)

    @property
    def mission(self):
        return Mission.objects.filter(campaign=self.campaign).exclude(status="draft").last()

    @property
    def bowls(self):
        return self.mission.pot, self.mission.cemetery

    @property
    def action(self):
        return Action.objects.get(mission=self.mission, status="open")

    def throw(self, *participants, faces="", characteristic="strength", threshold=10, **more):
        typed = [int(face) for face in faces]
        arguments = {"characteristic": characteristic, "threshold": threshold, "faces": typed, **more}
        return self.do(draws.throw, participants=participants, **arguments)

    def settle(self, **arguments):
        return self.do(actions.settle, action=self.action, **{"step": self.action.step} | arguments)

    def roll(self, *participants, **arguments):
        self.throw(*participants, **arguments)
        return self.settle()

    def play(self, holder, **aim):
        return self.do(actions.play_power, action=self.action, holder=holder, **{"step": self.action.step} | aim)

    def kill(self, character):
        self.do(deaths.die, character=character)
        return character.deaths.get()

    def request(self, death):
        self.do(deaths.request, death=death)
        return death.reinforcements.last()

    def guards(self, number=2, score=2):
        self.do(npcs.improvise, name="Guard", number=number, score=score)
        return list(self.campaign.characters.filter(status="engaged"))

    def round(self, *participants, faces="", npc_faces="", **more):
        typed = {"faces": [int(face) for face in faces], "npc_faces": [int(face) for face in npc_faces]}
        choices = {"characteristic": "strength", "npc_characteristic": "strength"}
        return self.do(draws.throw_round, participants=participants, **choices, **typed, **more)

    def url(self, name, *args):
        return reverse(name, args=[self.campaign.slug, *args])


def present():
    """Every row that describes the present, for before and after comparisons."""
    names = ["campaigns.Campaign", "characters.Character", "characters.Item"]
    names += [
        f"play.{name}" for name in ("Mission", "Session", "Plan", "Encounter", "Action", "Death", "Reinforcement")
    ]
    names += [f"story.{name}" for name in ("Scene", "Clock", "Dossier", "Showing", "Whisper", "Notebook")]
    return {name: list(apps.get_model(name).objects.order_by("pk").values()) for name in names}


def move_fields():
    """The fields of each move that has an address."""
    return {name: move.inputs.fields for name, move in MOVES.items() if not move.has_own_page}
