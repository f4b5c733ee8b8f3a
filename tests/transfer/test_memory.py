"""Files and backups hold every picture, and no program holds them all in memory."""

import math
import random
import re
import shutil
import sys
from pathlib import Path

import httpx
import pytest
from PIL import Image

from core import pictures
from core.files import MEGABYTE
from tests.servers import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")]

PICTURES, SIZE = 80, (1200, 800)
# In MB, above what the program takes with nothing to do. The pictures weigh 50 MB.
ALLOWANCE = 33
COMMANDS = [
    "export_campaign maps -o campaign.json",
    "export_mission maps 1 -o mission.zip",
    "backup backup.zip",
    "import_campaign campaign.json",
    "import_mission maps mission.zip",
    "restore backup.zip --force",
]
MEASURED = f"""
import atexit, runpy, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
sys.path.insert(0, {str(ROOT)!r})
runpy.run_path({str(ROOT / "manage.py")!r}, run_name="__main__")
"""
SET_UP = """
import sys
from django.test import Client
from campaigns.models import Campaign, User
from story.models import Picture
campaign = Campaign.objects.create(owner=User.objects.create_user("gm"), name="Maps")
mission = campaign.missions.create(title="Atlas", status="draft", number=0, squad_size=1, pot=0)
mission.scenes.create(position=1, title="All", text=" ".join(f"[[Map {at}]]" for at in range(%(count)s)))
for at in range(%(count)s):
    picture = Picture.of_jpeg(open("map.jpg", "rb").read())
    picture.campaign = campaign
    picture.save()
    campaign.dossiers.create(name=f"Map {at}", picture=picture)
client = Client()
client.force_login(campaign.owner)
print(client.cookies.output(attrs=[], header="", sep=";").strip())
"""


def peak_in(status):
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) // 1024


def peak_of(site, *arguments):
    return peak_in(site.run(*arguments).stderr)


@pytest.fixture(params=["sqlite", "postgresql"])
def site(install, request):
    site = install(request.param)
    site.program = (sys.executable, "-c", MEASURED)
    jpeg = pictures.as_jpeg(Image.frombytes("RGB", SIZE, random.Random(1).randbytes(3 * math.prod(SIZE))))
    assert PICTURES * len(jpeg) > 1.4 * ALLOWANCE * MEGABYTE, "Holding them all would go unnoticed."
    (site.folder / "map.jpg").write_bytes(jpeg)
    site.run("migrate")
    site.cookie = site.run("shell", "-v0", "-c", SET_UP % {"count": PICTURES}).stdout.strip()
    yield site
    site.stop()
    shutil.rmtree(site.folder)


def ask(site, path, file=None):
    token = "a" * 32
    headers = {"Cookie": f"{site.cookie}; csrftoken={token}", "X-CSRFToken": token}
    method, files = ("POST", {"file": file}) if file else ("GET", None)
    response = httpx.request(method, site.url + path, files=files, headers=headers, timeout=None, trust_env=False)
    assert response.status_code == (302 if file else 200), path
    return response.content


def test_the_commands_and_the_server_hold_one_picture_at_a_time(site):
    """One test for both, since setting the site up costs as much as measuring it."""
    idle = peak_of(site, "invite")
    growth = {command: peak_of(site, *command.split()) - idle for command in COMMANDS}

    status = Path(f"/proc/{site.start().server.pid}/status")
    ask(site, "/c/maps/")
    idle_server = peak_in(status.read_text())
    restored = ask(site, "/c/maps/campaign.json")
    ask(site, "/import/", restored)
    ask(site, "/c/maps/missions/import/", ask(site, "/c/maps/missions/1/mission.zip"))
    growth["serve"] = peak_in(status.read_text()) - idle_server

    print(f"Idle: {idle} MB, and {idle_server} MB as a server. Growth: {growth}")
    assert [command for command in growth if growth[command] > ALLOWANCE] == []
    assert len(restored) > PICTURES * (site.folder / "map.jpg").stat().st_size
    assert restored == (site.folder / "campaign.json").read_bytes()
