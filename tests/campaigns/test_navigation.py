import re

import pytest

from campaigns import sections
from campaigns.access import Role, Viewer
from tests.trash_site.test_access import EXPECTED


def bar(client, address):
    """Each link's name, and its `aria-current`."""
    html = re.search(r'<header class="top.*?<nav.*?>(.*?)</nav>', client.get(address).text, re.DOTALL)[1]
    links = re.findall(r"<a (.*?)</svg>\s*(\w+)", html, re.DOTALL)
    return {name: "".join(re.findall(r'aria-current="(\w+)"', opening)) for opening, name in links}


def test_the_gms_bar(gm, game):
    links = bar(gm, game.url("play:loot"))
    assert list(links) == ["Office", "Table", "Characters", "Archives", "Loot", "Log", "Search"]
    assert {name: current for name, current in links.items() if current} == {"Loot": "page"}


def test_a_players_bar(game, phones):
    assert list(bar(phones[0], game.url("play:phone"))) == ["Table", "Archives", "Notebook", "Loot", "Log", "Search"]


def test_an_inner_page_marks_its_section(gm, game):
    assert bar(gm, game.url("play:memorial"))["Log"] == "true"


@pytest.mark.parametrize(("role", "who"), [(Role.CO_GM, "co-GM"), (Role.PLAYER, "this player")])
def test_the_sections_name_only_pages_that_their_reader_may_open(role, who):
    for section in sections.of(Viewer(None, role)):
        for route in (section.route, *(page.route for page in section.pages), *section.inside.split()):
            assert who in EXPECTED[route], route
