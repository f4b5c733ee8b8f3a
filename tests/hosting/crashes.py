"""Kills the server again and again while people play. `python -m tests.hosting.crashes [KILLS]`."""

import http.client
import itertools
import re
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from tests.api.discord_stand_in import Discord
from tests.hosting.visitor import Visitor, checked_log, demo
from tests.servers import Installation


def survive(installation, account, kills):
    with Discord() as discord:
        installation.run("webhook", "demo", discord.address)
        acknowledged = play_through_kills(installation, account, kills)
        assert Visitor(installation.url).log_in(account).move("note", text="The end") == 204
        discord.wait_until(lambda: any("The end" in text for text in discord.texts), seconds=120)
        installation.stop()
    log = checked_log(installation)
    written = [entry["text"] for entry in log if entry["kind"] == "note" and entry["text"].startswith("note ")]
    assert len(written) == len(set(written))
    assert set(acknowledged) <= set(written)
    assert len(acknowledged) > kills
    # Only the message that is in flight at a kill can come twice, and then twice in a row.
    told = re.findall(r"^note \d+-\d+$", "\n".join(discord.texts), re.MULTILINE)
    assert [text for text, _same in itertools.groupby(told)] == written
    assert len(told) - len(written) <= kills
    return (
        f"{kills} kills, {len(acknowledged)} acknowledged notes all there once, {len(log)} entries without a gap; "
        f"Discord has all {len(written)} notes in order, with {len(told) - len(written)} repeats"
    )


def play_through_kills(installation, account, kills, clients=4):
    """Returns the notes that were acknowledged, and leaves the server running."""
    is_over = threading.Event()
    installation.start()
    visitors = [Visitor(installation.url).log_in(account) for _each in range(clients)]

    def play(number):
        """Each note is sent until it is acknowledged, always with the same key, as a browser does."""
        visitor, source, acknowledged = visitors[number], Random(number), []
        for turn in itertools.count():
            text = f"note {number}-{turn}"
            while text not in acknowledged:
                if is_over.is_set():
                    return acknowledged
                try:
                    assert visitor.move("note", text=text, key=text) == 204
                    acknowledged.append(text)
                    assert max(visitor.play_on(source)) < 500
                except (OSError, http.client.HTTPException):
                    time.sleep(0.05)
        raise AssertionError

    moments = Random(0)
    with ThreadPoolExecutor(clients) as pool:
        playing = pool.map(play, range(clients))
        try:
            for _kill in range(kills):
                visitors[0].ask("/health/")  # It is really up.
                time.sleep(moments.uniform(0.1, 0.9))
                installation.stop(kill=True)
                installation.start()
            time.sleep(1)
        finally:
            is_over.set()
        return [text for texts in playing for text in texts]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder))
        print(survive(site, demo(site), int(sys.argv[1]) if sys.argv[1:] else 50))
