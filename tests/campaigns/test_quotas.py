"""Quotas refuse what is added, and nothing that is stored. So does the size of a squad."""

import pytest
from django.core.exceptions import ValidationError

from campaigns import quotas
from campaigns.models import Campaign
from characters.models import Character, Status
from sessions.moves import deaths, missions, recruits, roster, sheets
from tests.story.test_outline import filed
from tests.support import JPEG, Game, fresh, make, present, scores, upload
from tests.transfer.test_spreadsheets import as_csv
from transfer import campaign_file


def test_an_account_opens_only_so_many_campaigns(gm, campaign, monkeypatch):
    monkeypatch.setattr(quotas, "CAMPAIGNS", 2)
    second = {"name": "Fridays", "key": "once"}
    assert [gm.post("/", second).url for _tap in range(2)] == ["/c/fridays/"] * 2
    for refused in (gm.post("/", {"name": "More"}), gm.post("/tonight/", {"mission": "goldfish", "players": 4})):
        assert (refused.status_code, "owns 2 campaigns at most" in refused.text) == (422, True)
    assert Campaign.objects.count() == 2


def test_a_campaign_holds_only_so_many_characters(game, squad, monkeypatch):
    monkeypatch.setattr(quotas, "CHARACTERS", len(squad) + 1)
    with pytest.raises(ValidationError, match="5 characters and NPCs at most"):
        game.do(recruits.roll_reserve, number=2)
    game.create_npc(name="Guard", **scores())
    with pytest.raises(ValidationError, match="at most"):
        game.create_npc(name="Guard", **scores())
    game.do(roster.remove, character=game.campaign.characters.get(name="Guard"))
    game.create_npc(name="Guard", **scores())


def test_another_campaigns_characters_do_not_count(owner, squad, monkeypatch):
    monkeypatch.setattr(quotas, "CHARACTERS", len(squad))
    assert make(Campaign.objects.create(owner=owner, name="Fridays")).pk


@pytest.mark.parametrize("quota", ["PICTURES", "PORTRAITS"])
def test_a_campaign_holds_only_so_many_bytes_of_pictures(campaign, owner, monkeypatch, quota):
    filed(campaign)
    rows = getattr(campaign, quota.lower())
    monkeypatch.setattr(quotas, quota, 2 * len(rows.get().jpeg))
    filed(campaign)
    before = present()
    with pytest.raises(ValidationError, match=f"of {quota.lower()} at most"):
        filed(campaign)
    assert (present(), campaign.pictures.count(), campaign.portraits.count()) == (before, 2, 2)
    filed(Campaign.objects.create(owner=owner, name="Fridays"))


def test_a_campaign_over_every_quota_plays_and_imports(gm, afield, squad, monkeypatch):
    filed(afield.campaign)
    afield.do(sheets.set_portrait, character=squad[0], jpeg=JPEG)
    for quota in ("CAMPAIGNS", "CHARACTERS", "PICTURES", "PORTRAITS"):
        monkeypatch.setattr(quotas, quota, 0)
    assert "of portraits at most" in gm.post(afield.url("play:set_portrait", squad[0].pk), upload(JPEG)).text
    assert gm.post("/import/", upload(campaign_file.export(afield.campaign).encode())).url == "/c/thursdays-2/"
    copy = Game(Campaign.objects.get(slug="thursdays-2"))
    copy.kill(copy.campaign.characters.get(name="Ana"))
    assert gm.get(copy.url("play:table")).status_code == 200


@pytest.fixture
def full(campaign, squad):
    """A squad of 50."""
    sheet = campaign.characters.values()[0]
    Character.objects.bulk_create(Character(**sheet | {"id": None, "name": f"N{at}"}) for at in range(50 - len(squad)))


def test_a_full_squad_takes_nobody_more_and_can_set_out(game, squad, full):
    with pytest.raises(ValidationError, match="holds 50 characters at most"):
        game.recruit(name="More", family="imp", **scores())
    game.do(missions.start)
    assert game.bowls == (200, 0)
    request = game.request(game.kill(squad[0]))
    game.do(roster.join, character=make(game.campaign, "Late", status=Status.RESERVE))
    with pytest.raises(ValidationError, match="holds 50 characters at most"):
        game.do(deaths.arrive, request=request, newcomer=make(game.campaign, "Spare", status=Status.RESERVE))


def test_a_pick_waits_in_the_reserve_when_the_squad_is_full(game, campaign, client, full):
    eve = make(campaign, "Eve", status=Status.RESERVE, is_offered=True)
    client.post(campaign.invitation_path, {"name": "Zoe", "offer": eve.pk})
    assert fresh(eve).player == "Zoe"
    assert fresh(eve).status == Status.RESERVE


def test_a_spreadsheet_fills_the_squad_then_the_reserve(gm, game, squad, full):
    game.do(roster.leave, character=squad[0])
    rows = [["name", "family", *scores()], *([name, "goblin", *scores().values()] for name in ("Uno", "Duo", "Trio"))]
    preview = gm.post(game.url("import_characters"), upload(as_csv(rows)))
    assert "from Duo on, they wait in the reserve" in preview.text
    gm.post(game.url("import_characters"), {"previewed": preview.context["previewed"], "spares": "Uno"})
    imported = game.campaign.characters.filter(name__in=["Uno", "Duo", "Trio"])
    assert dict(imported.values_list("name", "status")) == {"Uno": "reserve", "Duo": "squad", "Trio": "reserve"}


def test_a_squad_that_was_stored_larger_is_told_what_to_do(game, full):
    extra = make(game.campaign, "Extra")
    with pytest.raises(ValidationError, match="has 51 members, and a mission takes 50"):
        game.do(missions.start)
    game.do(roster.leave, character=fresh(extra))
    assert game.do(missions.start).facts["pot_after"] == 200
