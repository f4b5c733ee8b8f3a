import pytest

from tests.api.support import Program


@pytest.fixture
def bot(campaign):
    return Program(campaign, is_gm=True)


@pytest.fixture
def overlay(campaign):
    return Program(campaign)
