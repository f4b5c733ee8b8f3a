"""What the second campaign of the files of 1.1.0 holds."""

from django.test import Client

from api.models import Webhook
from campaigns.models import Campaign
from tests.release.contents import check_log, undo_everything


def check_mission(mission):
    yard, cellar = mission.scenes.all()
    assert mission.title == "The pie"
    assert mission.gm_notes == "Ask [[Gontran]]."
    assert yard.text.startswith("> Geese stare.")
    assert cellar.title == "The cellar"
    assert [(clock.name, clock.segments) for clock in mission.clocks.all()] == [("Dawn", 6)]
    goose, gontran = (mission.campaign.characters.get(name=name) for name in ("Goose", "Gontran"))
    assert mission.plans.get().cast == [[goose.pk, 3]]
    assert bytes(goose.portrait.jpeg).startswith(b"\xff\xd8")
    assert gontran.emblem == "cook"
    assert gontran.gm_notes == "He is deaf."
    assert bytes(mission.campaign.dossiers.get(name="Map").picture.jpeg).startswith(b"\xff\xd8")


def check_campaign(campaign, gm, files):
    check_mission(campaign.missions.get())
    _check_rows(campaign)
    check_log(gm, "heist", files / "story-log.jsonl")
    _check_pages(campaign, gm)
    undo_everything(campaign, gm, but=1)  # The draft, which holds scenes.
    assert campaign.missions.get().status == "draft"
    assert not campaign.characters.filter(is_npc=False).exists()


def _check_rows(campaign):
    mission, (first, second) = campaign.missions.get(), campaign.seats.all()
    ana, cid = (campaign.characters.get(name=name) for name in ("Ana", "Cid"))
    assert [ana.quirk, ana.grudge, ana.keepsake] == ["Hums", "Geese", "A cork"]
    assert ana.seat == first
    assert cid.is_offered
    assert mission.clocks.get().filled == 2
    assert mission.clocks.get().is_public
    assert mission.sessions.get(number=1).recap == "They met the geese."
    assert list(campaign.dossiers.get(name="Map").seat_ids) == [first.pk]
    assert not campaign.dossiers.get(name="Letter").is_public
    assert not campaign.dossiers.get(name="Who ate it?").is_closed
    assert first.whispers.get().text == "I pocket the cork."
    assert first.notebook.is_shared
    assert second.notebook.text == "I ate it."


def _check_pages(campaign, gm):
    table = gm.get("/c/heist/table/").text
    assert "The cellar" in table
    assert "Golden ladle" in table, "a scene's name follows a rename"
    first, second = (gm.get("/c/heist/archives/", {"as": seat.pk}).text for seat in campaign.seats.all())
    assert "From above." in first
    assert "From above." not in second
    assert "Gontran" in second
    for page in ("search/?q=cork", "notebooks/", "chronicle.pdf?html"):
        assert gm.get(f"/c/heist/{page}").status_code == 200, page


def check_installation(gm, files):
    """With what no campaign file holds."""
    campaign, secret = Campaign.objects.get(slug="heist"), (files / "token.txt").read_text("ascii")
    program = Client(headers={"Host": "127.0.0.1", "Authorization": f"Bearer {secret}"})
    assert program.get("/api/v1/campaigns/heist/table").json()["pot"] == 12
    assert campaign.is_paused
    webhook = Webhook.objects.get(campaign=campaign)
    assert webhook.address == "http://127.0.0.1:9/hook"
    assert webhook.subjects == ["rolls", "story"]
    check_campaign(campaign, gm, files)
