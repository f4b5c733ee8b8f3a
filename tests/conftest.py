import contextlib
import gc
import itertools
import json
import os

import pytest
from django.core.cache import caches
from django.test import Client
from django.utils import translation
from hypothesis import HealthCheck, settings

from campaigns.models import Campaign, User
from core import pdf
from sessions.moves import missions
from tests import fonts, postgres
from tests.api.discord_stand_in import Discord
from tests.servers import Installation
from tests.support import Game, make

settings.register_profile("project", deadline=None, suppress_health_check=list(HealthCheck), derandomize=True)
settings.load_profile("project")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def depends_on_the_database(item):
    uses_it = {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db")
    return uses_it and not item.get_closest_marker("any_database")


def pytest_collection_modifyitems(config, items):
    if os.environ.get("TEST_DATABASE_URL"):  # The others would run just as they do on SQLite.
        items[:] = filter(depends_on_the_database, items)
    if not config.getoption("--all"):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="slow: run it with --all"))


def pytest_collection_finish():
    """As the server does: the garbage collector need not walk through every loaded module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def bundled_fonts_only(tmp_path_factory):
    fonts.hide_installed(tmp_path_factory.getbasetemp() / "fonts")


@pytest.fixture(autouse=True)
def clean_slate():
    caches["limits"].clear()
    pdf._kept.cache_clear()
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
def discord():
    with Discord() as stand_in:
        yield stand_in


@pytest.fixture
def gather(request, tmp_path_factory):
    """For a check over all the cases of a parametrized test, which run in any order and in several processes.

    Each case hands in a JSON value. The last of them gets all the values back, and the others get None.
    """
    run = tmp_path_factory.getbasetemp()
    folder = (run.parent if hasattr(request.config, "workerinput") else run) / request.node.originalname
    folder.mkdir(exist_ok=True)

    def hand_in(value, cases):
        draft = folder / f"{request.node.callspec.id}.draft"
        draft.write_text(json.dumps(value))
        draft.rename(draft.with_suffix(".json"))  # Another process never reads half a file.
        values = [json.loads(path.read_text()) for path in folder.glob("*.json")]
        return values if len(values) >= cases else None

    return hand_in


@pytest.fixture(scope="session")
def running_cluster():
    if postgres.PROGRAMS is None:
        pytest.skip("PostgreSQL is not installed")
    with postgres.running() as running:
        yield running


@pytest.fixture
def cluster(request):
    assert request.node.get_closest_marker("slow"), "a test that needs PostgreSQL must be marked slow"
    return request.getfixturevalue("running_cluster")


@pytest.fixture
def install(tmp_path, request):
    """Makes installations, on SQLite or on PostgreSQL, and stops their servers afterwards."""
    numbers = itertools.count()
    with contextlib.ExitStack() as stack:

        def make(database="sqlite", **environment):
            if database == "postgresql":
                environment["DATABASE_URL"] = request.getfixturevalue("cluster").new_database()
            installation = Installation(tmp_path / f"site{next(numbers)}", TRASH_LANGUAGE="en", **environment)
            stack.callback(installation.stop)
            return installation

        yield make
