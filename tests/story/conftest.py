import pytest

from sessions.moves import preparation


@pytest.fixture
def draft(game):
    game.do(preparation.draft, title="Pie")
    return game.campaign.missions.get(title="Pie")
