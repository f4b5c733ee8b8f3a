import contextlib
import itertools
import os

import pytest
from django.core.cache import caches
from django.test import Client
from django.utils import translation
from hypothesis import HealthCheck, settings

from campaigns.models import Campaign, User
from sessions.moves import missions
from tests import fonts, postgres
from tests.servers import Installation
from tests.support import Game, make

settings.register_profile("project", deadline=None, suppress_health_check=list(HealthCheck), derandomize=True)
settings.load_profile("project")


def pytest_collection_modifyitems(items):
    """On PostgreSQL, only the tests that use the test database: the others would run just as they do on SQLite."""
    if os.environ.get("TEST_DATABASE_URL"):
        items[:] = [
            item
            for item in items
            if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db")
        ]


@pytest.fixture(autouse=True, scope="session")
def bundled_fonts_only(tmp_path_factory):
    fonts.hide_installed(tmp_path_factory.getbasetemp() / "fonts")


@pytest.fixture(autouse=True)
def clean_slate():
    caches["limits"].clear()
    with translation.override("en"):
        yield


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner", password="a long password")


@pytest.fixture
def campaign(owner):
    return Campaign.objects.create(owner=owner, name="Thursdays")


@pytest.fixture
def game(campaign):
    return Game(campaign)


@pytest.fixture
def squad(campaign):
    """Four characters with Strength 3: a goblin, a fairy, an imp and a sprite."""
    families = {"Ana": "goblin", "Bob": "fairy", "Cid": "imp", "Dot": "sprite"}
    return [make(campaign, name, family=family, player=f"Seat {name}") for name, family in families.items()]


@pytest.fixture
def afield(game, squad):
    """The game, with that squad on a mission and 16 dice in the Pot."""
    game.do(missions.start, title="Cheese")
    game.campaign.refresh_from_db()
    return game


@pytest.fixture
def gm(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def phones(campaign, squad):
    """A seated client for Ana and one for Bob."""
    clients = []
    for character in squad[:2]:
        clients.append(Client())
        clients[-1].post(campaign.invitation_path, {"name": character.player})
        clients[-1].seat = character.seat = campaign.seats.last()
        character.save(update_fields=["seat"])
    return clients


@pytest.fixture
def cluster():
    if postgres.PROGRAMS is None:
        pytest.skip("PostgreSQL is not installed")
    with postgres.running() as running:
        yield running


@pytest.fixture
def install(tmp_path, request):
    """Makes installations, on SQLite or on PostgreSQL, and stops their servers afterwards."""
    numbers = itertools.count()
    with contextlib.ExitStack() as stack:

        def make(database="sqlite", **environment):
            name = f"site{next(numbers)}"
            if database == "postgresql":
                environment["DATABASE_URL"] = request.getfixturevalue("cluster").new_database(name)
            installation = Installation(tmp_path / name, TRASH_LANGUAGE="en", **environment)
            stack.callback(installation.stop)
            return installation

        yield make
