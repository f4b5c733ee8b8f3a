import json

import pytest
from django.test import Client

from campaigns.access import Role, Viewer
from core import live
from sessions.moves import deaths
from story.models import Notebook
from story.models.notebook import TEXT_LENGTH
from story.moves import showing
from tests.support import make
from transfer import campaign_file


@pytest.fixture
def write(game):
    def post(client, text, seen=None, **more):
        seen = {} if seen is None else {"seen": json.dumps({"text": seen})}
        return client.post(game.url("play:save_notebook"), {"text": text, **seen, **more})

    return post


@pytest.fixture
def read(game):
    return lambda client, **query: client.get(game.url("play:notebooks"), query).text


@pytest.fixture
def ana(phones, write):
    write(phones[0], "The butler lies")
    return phones[0]


def share(game, client, shared="1"):
    return client.post(game.url("play:share-notebook"), {"shared": shared})


def test_the_gm_reads_a_notebook_and_its_page_says_so(gm, ana, read):
    assert "The butler lies" in read(gm)
    assert "The GM can read it." in read(ana)


def test_another_player_reads_it_only_while_it_is_shared(game, ana, phones, read):
    assert "butler" not in read(phones[1])
    share(game, ana)
    assert "butler" in read(phones[1])
    assert "The GM and the other players can read it." in read(ana)
    share(game, ana, "")
    assert "butler" not in read(phones[1])


def test_the_screen_gets_no_notebook_even_a_shared_one(game, ana):
    share(game, ana)
    assert not Notebook.visible_to(Viewer(game.campaign, Role.SCREEN))


def test_writing_and_sharing_log_nothing_and_wake_no_live_page(game, phones, write, monkeypatch):
    published = []
    monkeypatch.setattr(live, "publish", published.append)
    write(phones[0], "Hm")
    share(game, phones[0])
    assert not game.campaign.entries.exists()
    assert published == []


def test_two_tabs_lose_nothing(ana, write):
    write(ana, "The butler lies\nSo does the cook", seen="The butler lies")
    merged = write(ana, "Debts\nThe butler lies", seen="The butler lies")
    assert merged.json() == {"text": "Debts\nThe butler lies\nSo does the cook"}


def test_two_tabs_on_one_line_keep_both_and_say_so(ana, write, read):
    write(ana, "The butler lied", seen="The butler lies")
    write(ana, "The butler dies", seen="The butler lies")
    assert {"The butler lied", "The butler dies"} < set(Notebook.objects.get().text.splitlines())
    assert "changed in two places" in read(ana)


def test_a_merge_past_the_limit_is_refused_and_changes_nothing(ana, write):
    write(ana, "a" * (TEXT_LENGTH - 1))
    assert write(ana, "more", seen="").status_code == 422
    assert "more" not in Notebook.objects.get().text


def test_it_follows_the_seat_to_its_next_character(afield, squad, ana, read):
    request = afield.request(afield.kill(squad[0]))
    afield.do(deaths.arrive, request=request, newcomer=make(afield.campaign, "Eve", status="reserve"))
    assert "The butler lies" in read(ana)


def test_it_comes_back_with_the_seat_and_leaves_the_old_phone(ana, read, write):
    new_phone = Client()
    new_phone.post(ana.seat.return_path)
    write(ana, "Stolen")
    assert "The butler lies" in read(new_phone)
    assert "butler" not in read(ana)


def test_a_removed_seat_leaves_its_notebook_to_the_gm_alone(game, gm, ana, phones, read):
    share(game, ana)
    ana.seat.remove()
    assert "butler" not in read(phones[1])
    assert "butler" in read(gm)


def test_a_tab_of_another_seat_writes_in_neither_notebook(ana, phones, write):
    assert write(phones[1], "Mine now", seat=ana.seat.pk).status_code == 403
    assert [one.text for one in Notebook.objects.all()] == ["The butler lies"]


def test_a_gm_seeing_as_a_player_reads_what_they_do_and_cannot_write(game, gm, ana, phones, read):
    assert "butler" in read(gm, **{"as": ana.seat.pk})
    assert "butler" not in read(gm, **{"as": phones[1].seat.pk})
    assert "butler" not in read(gm, **{"as": 0})
    forged = gm.post(f"{game.url('play:save_notebook')}?as={ana.seat.pk}", {"text": "Forged"})
    assert forged.status_code == 403


def test_a_name_links_only_for_those_who_know_of_it_and_follows_a_rename(game, gm, phones, write, read):
    clue = game.campaign.dossiers.create(name="Letter", confided_to=f" {phones[0].seat.pk} ")
    write(phones[0], "Burn the [[Letter]]")
    share(game, phones[0])
    gm.post(game.url("play:save_dossier"), {"dossier": clue.pk, "name": "Will"})
    assert "Will</a>" in read(phones[0])
    assert "Burn the Letter" in read(phones[1])
    assert write(phones[0], "Burn the [[Letter]]!", seen="Burn the [[Letter]]").json()["text"] == "Burn the [[Will]]!"


def test_a_players_guess_does_not_follow_a_hidden_thing_through_a_rename(game, gm, phones, write, read):
    hidden = game.campaign.dossiers.create(name="Traitor")
    write(phones[0], "Who is the [[Traitor]]?")
    gm.post(game.url("play:save_dossier"), {"dossier": hidden.pk, "name": "Cook"})
    game.do(showing.show_dossier, dossier=hidden)
    assert "Who is the Traitor?" in read(phones[0])


def test_its_text_stays_text(gm, phones, write, read):
    write(phones[0], "</textarea><script>x</script>")
    assert "<script>x" not in read(phones[0]) + read(gm)


def test_a_campaign_file_keeps_each_notebook_with_its_seat(game, owner, phones, write):
    write(phones[1], "Bob's")
    share(game, phones[1])
    copy = campaign_file.import_campaign(campaign_file.export(game.campaign).encode(), owner).notebooks.get()
    assert copy.seat == copy.campaign.seats.get(name="Seat Bob")
    assert copy.text == "Bob's"
    assert copy.is_shared
