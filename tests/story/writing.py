"""A GM at the scenario's page."""

import json

from story.links import Links
from story.moves import writing
from tests.support import fresh
from tests.table.forms import forms


def add_scene(game, mission, text="", title=""):
    game.do(writing.add, mission=mission, title=title, text=text)
    return mission.scenes.last()


def address(mission, query=""):
    return f"{mission.get_absolute_url()}scenario/{query}"


def links_of(scene):
    return Links.read(scene.mission.campaign, scene.mission)


def text_today(scene):
    return links_of(scene).current_text(fresh(scene))


class Editor:
    """One open tab, which saves as `autosave.js` does."""

    def __init__(self, gm, game, scene):
        (form,) = forms(gm.get(address(scene.mission, f"?scene={scene.pk}")), "edit-scene")
        self.gm, self.url, self.scene = gm, game.url("play:save_scene"), scene
        self.seen = json.loads(form.fields["seen"][0])

    def save(self, **changes):
        values = {"title": self.seen["title"], "text": self.seen["text"]} | changes
        response = self.gm.post(self.url, {"scene": self.scene.pk, "seen": json.dumps(self.seen), **values})
        if response.status_code == 200:
            self.seen = response.json()
        return response
