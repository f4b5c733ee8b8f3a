"""The round trip as a property is in tests/sessions/test_state_machine.py."""

import io
import json

import pytest
from django.core.exceptions import ValidationError
from PIL import Image

from campaigns.models import Campaign
from characters.models import portrait
from sessions.moves import sheets
from tests.campaigns.test_accounts import NEW_GM
from tests.office.test_commands import run
from tests.support import JPEG, Game, fresh, give, picture, present, upload
from transfer import campaign_file


@pytest.fixture
def exported(afield, phones, squad):
    afield.do(sheets.set_portrait, character=squad[0], jpeg=JPEG)
    afield.roll(squad[0], faces="126")
    afield.request(afield.kill(squad[3]))
    afield.throw(squad[0], faces="333")
    afield.play(give(squad[0]))
    return campaign_file.export(afield.campaign)


def test_an_open_action_can_be_played_on_after_an_import(gm, exported):
    gm.post("/import/", upload(exported.encode()))
    game = Game(Campaign.objects.get(slug="thursdays-2"))
    game.play(game.campaign.characters.get(name="Ana"))
    assert (game.settle().facts["total"], game.bowls) == (14, (14, 2))


def test_the_file_holds_no_password_or_token(exported, campaign, owner):
    secrets = [campaign.invitation_token, campaign.screen_token, owner.password]
    secrets += [secret for seat in campaign.seats.all() for secret in (seat.key, seat.return_token)]
    assert not any(secret in exported for secret in secrets)


def test_with_no_account_yet_it_waits_for_the_first_gm(client, exported, owner, tmp_path):
    owner.delete()
    (tmp_path / "file").write_text(exported, encoding="utf-8-sig")
    assert run("import_campaign", tmp_path / "file") == "thursdays\n"
    assert client.get("/c/thursdays/").status_code == 302
    client.post("/accounts/signup/", NEW_GM)
    assert client.get("/c/thursdays/").status_code == 200


def tampered(path, value):
    def change(text):
        document = place = json.loads(text)
        for step in path[:-1]:
            place = place[step]
        place[path[-1]] = value
        return json.dumps(document)

    return change


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda text: text[: text.index('"portraits"')], "cut short .* at line \\d"),
        (lambda text: '{"name": "package"}', "not an exported campaign"),
        (lambda text: "[" * 100_000, "not an exported campaign"),
        (tampered(["version"], 3), "version 3 .* up to 2"),
        (tampered(["characters", 1, "strength"], 9), "characters > 2 breaks a rule .*20_points"),
        (tampered(["characters", 1, "strength"], "x"), "characters > 2 > strength: “x”"),
        (tampered(["characters", 1, "name"], "ana"), "characters > 1 — A living character is already called"),
        (tampered(["characters", 1, "name"], "a\0"), "not text"),
        (tampered(["characters", 1, "physical_health"], 5), "characters > 2 — Bob has more health"),
        (tampered(["items", 0, "weight"], 5), "Ana carries more"),
        (tampered(["items", 0, "carrier_id"], 77), "items > 1 is damaged"),
        (tampered(["reinforcements", 0, "status"], "refused"), "first_request_is_never_refused"),
        (tampered(["campaign", "in_realms"], True), "in the Realms exactly when"),
        (tampered(["entries", 3, "facts"], {}), "entries > 4 is damaged"),
        (tampered(["entries", 1, "sequence"], 99), "Entry 2 of the log is missing"),
        (tampered(["entries", 1, "changes"], [["campaigns.campaign", 1, "owner_id", 1, 2]]), "entries > 2 is damaged"),
        (tampered(["portraits", 0, "jpeg"], "PHN2Zz4="), "portraits > 1 — This is not a whole JPEG"),
    ],
)
def test_a_bad_file_says_what_and_where_and_stores_nothing(exported, damage, fault):
    before = present()
    with pytest.raises(ValidationError, match=fault):
        campaign_file.import_campaign(damage(exported).encode(), None)
    assert present() == before


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_portrait_is_turned_upright_resized_and_stripped(gm, game, squad, form):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "PhoneMaker"})  # To be turned a quarter clockwise.
    gm.post(game.url("play:set_portrait", squad[0].pk), upload(picture(form, (1500, 1200), exif=exif)))
    served = gm.get(game.url("characters:portrait", squad[0].pk)).content
    image = Image.open(io.BytesIO(served))
    assert (image.size, b"PhoneMaker" in served, dict(image.getexif())) == ((480, 480), False, {})
    assert (image.getpixel((470, 10))[0] > 200, image.getpixel((10, 470))[2] > 200) == (True, True)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"<svg/>", "not a whole"),
        (picture("TIFF"), "not a whole"),
        (picture(size=(900, 900))[:900], "not a whole"),
        (b"", "is empty"),
    ],
    ids=range(4),
)
def test_what_is_no_picture_is_refused(gm, game, squad, content, fault):
    assert fault in gm.post(game.url("play:set_portrait", squad[0].pk), upload(content)).text
    assert fresh(squad[0]).portrait is None


def test_an_oversized_picture_is_refused(gm, game, squad):
    url, output = game.url("play:set_portrait", squad[0].pk), io.BytesIO()
    Image.new("1", (9000, 9000)).save(output, "PNG")
    assert "million pixels" in gm.post(url, upload(output.getvalue())).text
    assert "limit is 15" in gm.post(url, upload(b"x" * (portrait.MAX_SIZE + 1))).text
