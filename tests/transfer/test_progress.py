"""With `?progress`, a job does what the same address does directly."""

import json
import re
import threading

import pytest

from campaigns.models import Campaign
from tests.core.test_jobs import wait_for_jobs
from tests.story.test_outline import filed
from tests.support import content_of, upload
from tests.transfer.test_mission_file import exported as mission_zip
from transfer import campaign_file, campaign_import, views

pytestmark = pytest.mark.django_db(transaction=True)  # A job has its own connection.


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def result_of(client, response):
    wait_for_jobs()
    (address,) = re.findall(r'id="job-result"[^>]* href="([^"]+)"', client.get(response.url).text)
    return address


def test_a_campaign_goes_out_and_comes_back(gm, game, squad):
    url = game.url("export_campaign")
    assert f'"{url}?progress"' in gm.get(game.url("campaign")).text
    file = content_of(gm.get(result_of(gm, gm.get(f"{url}?progress"))))
    assert file == content_of(gm.get(url))
    assert '"/import/?progress"' in gm.get("/").text
    assert result_of(gm, gm.post("/import/?progress", upload(file))) == "/c/thursdays-2/"
    assert gm.post("/import/", upload(file)).url == "/c/thursdays-3/"
    assert Campaign.objects.get(slug="thursdays-2").characters.count() == len(squad)


def test_a_refused_file_says_why_and_leads_back_to_the_form(gm):
    job = gm.post("/import/?progress", upload(json.dumps({"a": 1}).encode()), headers={"Referer": "/?from"}).url
    wait_for_jobs()
    page = gm.get(job).text
    assert "not an exported campaign" in page
    assert 'href="/?from">Start again' in page


def test_a_second_tap_joins_the_import_and_another_file_does_not(gm, campaign, monkeypatch):
    file, may_start, read = campaign_file.export(campaign).encode(), threading.Event(), campaign_import.read
    monkeypatch.setattr(campaign_import, "read", lambda *arguments: may_start.wait() and read(*arguments))
    try:
        first, again, other = (gm.post("/import/?progress", upload(one)).url for one in (file, file, b"{}"))
    finally:
        may_start.set()
        wait_for_jobs()
    assert first == again != other
    assert Campaign.objects.count() == 2


def test_only_a_large_mission_file_is_worth_a_job(gm, game, campaign, monkeypatch):
    url, file = game.url("import_mission") + "?progress", mission_zip(filed(campaign))
    assert gm.post(url, upload(file)).url == game.url("play:scenario", campaign.missions.order_by("pk").last().pk)
    monkeypatch.setattr(views, "QUICK_MISSION", 100)
    address = result_of(gm, gm.post(url, upload(file)))
    assert address == game.url("play:scenario", campaign.missions.order_by("pk").last().pk)
    assert campaign.missions.count() == campaign.pictures.count() == 3
