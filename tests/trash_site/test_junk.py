"""Hypothesis sends junk to every form and parser."""

import contextlib
from urllib.parse import urlencode

import pytest
from django.core.cache import caches
from django.core.exceptions import ValidationError
from django.db import transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from campaigns.access import Role, Viewer
from campaigns.words import SECONDARIES
from characters.forms import NpcBuilderForm
from characters.models import portrait
from review.reader import Filters
from sessions.engine.declaration import MOVES
from sessions.rules.dice import parse_faces
from tests.support import JPEG, upload
from tests.transfer.test_spreadsheets import CLEAN
from tests.trash_site.test_access import routes, scene  # noqa: F401
from tetro import deck_file
from transfer import campaign_file, squad_sheet
from transfer.rules_file import RulesFile

JUNK = [
    "",
    "\0",
    "a\0b",
    "9" * 30,
    "9" * 5000,
    "-1",
    "0",
    "1",
    "2",
    "1e999",
    "NaN",
    "²",
    "<script>",
    "%s",
    "{}",
    "[]",
    "item-99",
    "💀",
]
FIELDS = sorted(
    {field for move in MOVES.values() for field in move.inputs.fields}
    | {*NpcBuilderForm.base_fields, *Filters.base_fields, *SECONDARIES}
    | {
        "key",
        "roll",
        "rules",
        "source",
        "previewed",
        "paper",
        "from",
        "seat",
        "page",
        "edit",
        "invitation",
        "next",
        "language",
    }
    | {
        "username",
        "password",
        "password1",
        "password2",
        "old_password",
        "new_password1",
        "player",
        "min_score",
        "easy-1",
    }
)
values = st.sampled_from(JUNK) | st.text(max_size=8)


ROUTES = [(name, parameters) for name, parameters in routes() if name != "logout"]
SHARES = 4


@pytest.mark.parametrize("share", range(SHARES))
def test_junk_in_any_field_of_any_route_is_never_a_crash(scene, share, pytestconfig):  # noqa: F811
    clients, url, sensible = scene

    @settings(max_examples=8 if pytestconfig.getoption("--all") else 3, phases=[Phase.generate])
    @given(
        filler=values,
        some=st.dictionaries(st.sampled_from(FIELDS), values, max_size=12),
        keep=st.booleans(),
        file=st.binary(max_size=40),
    )
    def send(filler, some, keep, file):
        data = dict.fromkeys(FIELDS, filler) | (sensible if keep else {}) | some
        caches["limits"].clear()
        for name, parameters in ROUTES[share::SHARES]:
            address, client = url(name, parameters), clients["owner"]
            with transaction.atomic():
                assert client.get(address, data).status_code < 500, name
                if name.removeprefix("play:") in MOVES:  # No move takes a file, and multipart is slow to parse.
                    response = client.post(address, urlencode(data), "application/x-www-form-urlencoded")
                else:
                    response = client.post(address, data | upload(file))
                assert response.status_code < 500, name
                transaction.set_rollback(True)

    send()


@pytest.fixture
def parsers(afield, campaign):
    afield.roll()
    return [
        (lambda content: parse_faces(content.decode("latin-1")), b"6 1 4"),
        (
            lambda content: squad_sheet.import_characters(Viewer(campaign, Role.OWNER), content, check_only=True),
            CLEAN.encode(),
        ),
        (
            lambda content: campaign_file.import_campaign(content, None).delete(),
            campaign_file.export(campaign).encode(),
        ),
        (
            RulesFile.parse,
            RulesFile(rules={"armoury": list(campaign.house.gear.values())[9:11]}).model_dump_json().encode(),
        ),
        (portrait.to_jpeg, JPEG),
        (deck_file.read, b'{"format": "tetro-deck", "version": 1, "name": "x", "places": []}'),
    ]


@settings(max_examples=60, phases=[Phase.generate])
@given(source=st.randoms(use_true_random=False), junk=st.binary(max_size=4) | st.sampled_from(JUNK).map(str.encode))
def test_a_file_spliced_with_junk_is_read_or_refused(parsers, source, junk):
    for parse, good in parsers:
        at = source.randrange(len(good))
        with contextlib.suppress(ValidationError):
            assert parse(good[:at] + junk + good[at + source.randrange(3) :]) is not None
