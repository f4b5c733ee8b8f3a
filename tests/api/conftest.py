import pytest

from tests.api.discord_turns import connect
from tests.api.support import Program


@pytest.fixture
def bot(campaign):
    return Program(campaign, is_gm=True)


@pytest.fixture
def overlay(campaign):
    return Program(campaign)


@pytest.fixture
def channel(afield, discord):
    """Discord's stand-in, following a mission that has just begun."""
    connect(afield.campaign, discord)
    return discord
