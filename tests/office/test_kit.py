import io

import pypdf
import pytest

from campaigns.access import Role, Viewer
from office import kit
from sessions.models import Mission
from sessions.moves import missions, npcs, preparation, sheets
from story.moves import writing
from tests.marks import slow
from tests.paper import check_margins, pages, sheets_with
from tests.support import JPEG, make

pytestmark = pytest.mark.any_database


def written(game, title, text=""):
    game.do(preparation.draft, title=title)
    mission = Mission.objects.get(title=title)
    game.do(writing.add, mission=mission, text=text)
    return mission


def test_the_kit_has_every_part_with_the_npcs_last(gm, game, squad):
    game.do(sheets.set_portrait, character=squad[0], jpeg=JPEG)
    game.do(npcs.stock_bestiary)
    game.do(npcs.copy, npc=game.campaign.characters.get(name="Paladin"), number=2)  # on the one card
    response = gm.get(game.url("kit_pdf"))
    texts = pages(response)
    expected = ["Ana", "Bob", "Cid", "Dot", "Spread 20", "Spread 20", "Bent fork", "Talking hat", "It starts empty"]
    expected += ["rules on one page", "behind the screen", "Cellar rat"]
    assert [word for word, text in zip(expected, texts, strict=True) if word not in text] == []
    assert texts[-1].count("Physical health") == 6
    assert len(pypdf.PdfReader(io.BytesIO(response.content)).pages[0].images) >= 1


@pytest.mark.parametrize("paper", [slow("a4"), slow("letter")])
def test_printed_on_both_sides_no_secret_shares_a_sheet_with_a_players_page(gm, game, campaign, paper):
    make(campaign, "Ana")
    for name in ("Spare 1", "Spare 2", "Spare 3"):
        make(campaign, name, status="reserve")
    make(campaign, "Cook", is_npc=True, status="reserve")
    for name in ("Map", "Letter"):
        campaign.dossiers.create(name=name, text=f"Words of the {name}")
    written(game, "The Pie", "[[Map]] [[Letter]] [[Cook]]")
    parts = ["sheets", "spares", "rules", "scenario", "handouts"]
    response = gm.get(game.url("kit_pdf"), {"part": parts, "paper": paper})
    check_margins(response.content, paper)
    texts = pages(response)
    assert sheets_with(texts, "Ana") == {0}
    assert sheets_with(texts, "Spare") == {1, 2}
    assert sheets_with(texts, "rules on one page") == {3}
    assert sheets_with(texts, "GM ONLY") == {4, 5}
    assert texts[12:] == ["Map Words of the Map", "", "Letter Words of the Letter"]


def test_only_the_ticked_parts_are_printed(gm, game, squad):
    written(game, "The Pie")
    (text,) = pages(gm.get(game.url("kit_pdf"), {"part": ["", "mat"]}))
    assert "It starts empty" in text


def test_the_page_has_a_box_for_each_part(gm, game):
    assert 'value="scenario"' not in gm.get(game.url("kit")).text
    written(game, "The Pie")
    page = gm.get(game.url("kit")).text
    assert [part for part in kit.Part.values if f'name="part" value="{part}" checked' not in page] == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"part": ""}, "Tick at least one part"),
        ({"part": "handouts"}, "nothing yet to print"),
        ({"part": "dragons"}, "dragons"),
        ({"mission": "999"}, "Mission"),
    ],
)
def test_a_choice_that_prints_nothing_says_why(gm, game, query, cause):
    response = gm.get(game.url("kit_pdf"), query)
    assert response.status_code == 422
    assert cause in response.text


def test_the_scenario_is_that_of_the_next_mission_to_be_played(game, squad):
    def chosen():
        choice = kit.Choice(Viewer(game.campaign, Role.OWNER), {})
        assert choice.is_valid()
        return choice.cleaned_data["mission"]

    first, second = written(game, "First"), written(game, "Second")
    assert chosen() == first
    game.do(missions.start, draft=second)
    assert chosen() == second
    game.do(missions.end, outcome="success")
    assert chosen() == first
