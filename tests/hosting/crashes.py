"""Kills the server again and again while people play. `python -m tests.hosting.crashes [KILLS]`."""

import contextlib
import functools
import hashlib
import http.client
import io
import itertools
import json
import re
import sqlite3
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from PIL import Image

from tests.api.discord_stand_in import Discord
from tests.hosting.visitor import Visitor, checked_log, demo
from tests.servers import Installation

# The demo's scenes, and its dossier that has a picture.
SCENES, DOSSIER = (1, 2, 3, 4), 1
CUT_OFF = (OSError, http.client.HTTPException)


def survive(installation, account, kills):
    with Discord() as discord:
        installation.run("webhook", "demo", discord.address)
        acknowledged, versions = play_through_kills(installation, account, kills)
        assert Visitor(installation.url).log_in(account).move("note", text="The end") == 204
        discord.wait_until(lambda: any("The end" in text for text in discord.texts), seconds=120)
        installation.stop()
    log = checked_log(installation)
    written = [entry["text"] for entry in log if entry["kind"] == "note" and entry["text"].startswith("note ")]
    assert len(written) == len(set(written))
    assert set(acknowledged) <= set(written)
    assert len(acknowledged) >= kills
    scenes = json.loads((installation.folder / "state.json").read_text(encoding="utf-8"))["scenes"]
    entered = sorted(sequence for scene in scenes for sequence in scene["entered_at"])
    assert entered == [entry["sequence"] for entry in log if entry["kind"] == "scene"]
    # Only the message that is in flight at a kill can come twice, and then twice in a row.
    told = re.findall(r"^note \d+-\d+$", "\n".join(discord.texts), re.MULTILINE)
    assert [text for text, _same in itertools.groupby(told)] == written
    assert len(told) - len(written) <= kills
    return (
        f"{kills} kills, {len(acknowledged)} acknowledged notes all there once, {len(log)} entries without a gap; "
        f"{versions} versions of a scene and a picture, none lost or torn; {len(entered)} scenes entered as logged; "
        f"Discord has all {len(written)} notes in order, with {len(told) - len(written)} repeats"
    )


def play_through_kills(installation, account, kills, players=3):
    """Returns the notes that were acknowledged and the author's last version, and leaves the server running."""
    is_over, is_playing = threading.Event(), threading.Event()
    installation.start()
    visitors = [Visitor(installation.url).log_in(account) for _each in range(players)]
    author = Author(Visitor(installation.url).log_in(account), is_over)

    def play(number):
        visitor, source, acknowledged = visitors[number], Random(number), []
        while not is_over.is_set():
            text = f"note {number}-{len(acknowledged)}"
            assert insist(is_over, visitor.move, "note", text=text, key=text) == 204
            acknowledged.append(text)
            is_playing.set()
            with contextlib.suppress(*CUT_OFF):
                assert max(visitor.play_on(source)) < 500
        return acknowledged

    moments = Random(0)
    author.revise()
    with ThreadPoolExecutor(players + 1) as pool:
        playing, writing = pool.map(play, range(players)), pool.submit(author.keep_revising)
        try:
            for _kill in range(kills):
                assert is_playing.wait(60), "no note was acknowledged"
                time.sleep(moments.uniform(0, 0.6))
                installation.stop(kill=True)
                author.check(installation.database)
                is_playing.clear()
                installation.start()
        finally:
            is_over.set()
        writing.result()
        author.check(installation.database)
        return [text for texts in playing for text in texts], author.picture


def insist(is_over, send, *arguments, **data):
    """Sends the same request until it is answered, as a browser does. Once the kills are over, it has one more try."""
    while not is_over.is_set():
        with contextlib.suppress(*CUT_OFF):
            return send(*arguments, **data)
        time.sleep(0.05)
    return send(*arguments, **data)


class Author:
    """Rewrites a scene, replaces a picture and goes to another scene. The first two are in no log."""

    def __init__(self, visitor, is_over):
        self.visitor, self.send = visitor, functools.partial(insist, is_over)
        self.is_over = is_over
        self.scene = self.picture = 0  # The last acknowledged version of each.

    def keep_revising(self):
        while not self.is_over.is_set():
            self.revise()

    def revise(self):
        version, file = self.picture + 1, io.BytesIO()
        edit = {"scene": SCENES[-1], "text": f"{version} " * 500}
        assert self.send(self.visitor.ask, "/c/demo/scenes/save/", edit)[0] == 200
        self.scene = version
        Image.effect_noise((version, 1000), 50).save(file, "PNG")  # Its width is its version.
        assert self.send(self.visitor.ask, f"/c/demo/dossiers/{DOSSIER}/picture/", file=file.getvalue())[0] < 300
        self.picture = version
        scene = SCENES[-version % len(SCENES)]  # The last one first: the demo is not there yet.
        assert self.send(self.visitor.move, "go-to-scene", scene=scene, key=f"scene {version}") == 204

    def check(self, path):
        """Each is whole, in its acknowledged version or the one in flight. No replaced picture is left."""
        scene, picture = self.scene, self.picture
        # Read only, so that it is still the server that takes up what the killed one left.
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            [(text,)] = database.execute("SELECT text FROM story_scene WHERE id = ?", SCENES[-1:])
            [(jpeg, digest, dossier)] = database.execute(
                "SELECT jpeg, digest, d.id FROM story_picture p LEFT JOIN story_dossier d ON d.picture_id = p.id"
            )
        assert text.split() in ([str(scene)] * 500, [str(scene + 1)] * 500)
        assert Image.open(io.BytesIO(jpeg)).width in (picture, picture + 1)
        assert (digest, dossier) == (hashlib.sha256(jpeg).hexdigest()[:32], DOSSIER)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder))
        print(survive(site, demo(site), int(sys.argv[1]) if sys.argv[1:] else 50))
