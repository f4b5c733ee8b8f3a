"""Files and backups hold every picture, and no program holds them all in memory."""

import http.client
import random
import re
import shutil
import sys
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from PIL import Image

from core import pictures
from core.files import MEGABYTE
from tests.servers import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")]

PICTURES = 60
# Above what the program takes with nothing to do. The pictures weigh 150 MB.
ALLOWANCE = 80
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
    noise = Image.frombytes("RGB", (2400, 1600), random.Random(1).randbytes(2400 * 1600 * 3))
    (site.folder / "map.jpg").write_bytes(pictures.as_jpeg(noise))
    site.idle = peak_of(site, "invite")
    site.cookie = site.run("shell", "-v0", "-c", SET_UP % {"count": PICTURES}).stdout.strip()
    yield site
    site.stop()
    shutil.rmtree(site.folder)


def test_the_commands_hold_one_picture_at_a_time(site):
    commands = [
        "export_campaign maps -o campaign.json",
        "export_mission maps 1 -o mission.zip",
        "backup backup.zip",
        "import_campaign campaign.json",
        "import_mission maps mission.zip",
        "restore backup.zip --force",
    ]
    growth = {command: peak_of(site, *command.split()) - site.idle for command in commands}
    print(site.idle, growth)
    assert [command for command in commands if growth[command] > ALLOWANCE] == []
    site.run("export_campaign", "maps", "-o", "restored.json")
    assert (site.folder / "campaign.json").stat().st_size > 2 * ALLOWANCE * MEGABYTE
    assert (site.folder / "restored.json").read_bytes() == (site.folder / "campaign.json").read_bytes()


def test_the_server_holds_one_picture_at_a_time(site):
    def ask(path, file=None):
        token, connection = "a" * 32, http.client.HTTPConnection("127.0.0.1", site.port)
        headers = {
            "Cookie": f"{site.cookie}; csrftoken={token}",
            "X-CSRFToken": token,
            "Content-Type": MULTIPART_CONTENT,
        }
        body = file and encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("file", file)})
        connection.request("POST" if file else "GET", path, body, headers)
        response = connection.getresponse()
        assert response.status == (302 if file else 200), path
        content = response.read()
        connection.close()
        return content

    status = Path(f"/proc/{site.start().server.pid}/status")
    ask("/c/maps/")
    idle = peak_in(status.read_text())
    ask("/import/", ask("/c/maps/campaign.json"))
    ask("/c/maps/missions/import/", ask("/c/maps/missions/1/mission.zip"))
    print(idle, peak_in(status.read_text()))
    assert peak_in(status.read_text()) - idle < ALLOWANCE
