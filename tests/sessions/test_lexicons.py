"""Lexicons let a search skip volumes of the log, and must never make it miss an entry."""

import pytest

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from core.search import Words
from sessions.engine import search
from sessions.models import Entry
from sessions.models.log import Lexicon
from sessions.moves import notes
from story.moves import whispers
from transfer import campaign_file

WORDS = ["acorn", "badger", "cactus", "dahlia", "élan", "fennel", "gourd"]


@pytest.fixture
def written(game, campaign, monkeypatch):
    """Two full volumes, and one entry more."""
    monkeypatch.setattr(search, "VOLUME", 3)
    for word in WORDS:
        game.do(notes.note, text=f"{word} walnut", secret=word == "badger")
    return campaign


def found(campaign, query, role=Role.OWNER, seat=None):
    viewer = Viewer(campaign, role, seat)
    return [one.sequence for one in search.matching(viewer, Entry.visible_to(viewer), Words.of(query))]


def test_each_entry_is_found_whichever_volume_it_is_in(written):
    assert [found(written, f"WAL {word[1:]}") for word in WORDS] == [[number] for number in range(1, 8)]


def test_a_volume_is_skipped_on_the_word_of_its_lexicon(written):
    Lexicon.objects.filter(volume=1).update(words="walnut")
    assert found(written, "walnut a") == [1, 2, 3, 4, 5, 6, 7]
    assert found(written, "walnut dahlia") == []


def test_a_volume_with_no_lexicon_is_read(written):
    Lexicon.objects.all().delete()
    assert found(written, "dahlia") == [4]


def test_the_players_lexicon_has_none_of_the_gms_words(written):
    assert Lexicon.objects.get(volume=0, is_for_gm=False).words == "acorn cactus walnut"


def test_what_is_confided_is_found_in_a_full_volume(written, game):
    seat = written.seats.create(name="Lea")
    for _whisper in range(2):
        game.do(whispers.whisper, text="hazel", seat=seat)
    assert found(written, "hazel", Role.PLAYER, seat) == [8, 9]


def test_an_import_makes_them_again(written, owner):
    copy = campaign_file.import_campaign(campaign_file.export(written).encode(), owner)
    assert Lexicon.objects.filter(campaign=copy).count() == 4
    assert found(copy, "elan") == [5]


def test_an_upgrade_makes_them_again(written):
    Lexicon.objects.update(words="stale")
    Campaign.objects.update(search_version="")
    search.refresh("default")
    assert Lexicon.objects.count() == 4
    assert found(written, "elan") == [5]
