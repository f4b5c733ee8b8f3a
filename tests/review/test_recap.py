"""“Previously…” tells the mission so far, and the GM can rewrite it and play it."""

import pytest

from review.recap.slides import Slide, of_text
from sessions.moves import combat, deaths, gear, health, missions, notes
from story.moves import clocks, scenes, showing, threads
from tests.review.test_previously import next_week, recap, words
from tests.support import fresh, magic, make
from tests.table.listening import as_screen, pushed


@pytest.fixture
def told(afield, squad):
    """Two scenes, played over two sessions."""
    campaign, mission = afield.campaign, afield.mission
    gate, cellar = (mission.scenes.create(position=at, title=title) for at, title in enumerate(["Gate", "Ambush"]))
    afield.do(scenes.go_to, scene=gate)
    afield.do(showing.show_passage, text="A goose bars the way.")
    afield.do(showing.show_npc, npc=make(campaign, "Goose", is_npc=True, status="reserve"))
    for name, kind, text in (("Key", "clue", "It is warm."), ("Who sent it?", "thread", ""), ("Yard", "place", "")):
        afield.do(showing.show_dossier, dossier=campaign.dossiers.create(name=name, kind=kind, text=text))
    afield.roll(squad[0], faces="666", threshold=17, description="Hiss back")
    next_week(afield)
    afield.do(scenes.go_to, scene=cellar)
    guards = afield.guards()
    afield.do(combat.put_out, npc=guards[0], fled=True)
    afield.do(deaths.die, character=squad[1], cause="Stairs")
    afield.do(clocks.advance, clock=mission.clocks.create(name="Dawn", is_public=True))
    afield.do(clocks.advance, clock=mission.clocks.create(name="Treason"))
    afield.do(showing.take_down)
    next_week(afield)
    afield.session = mission.sessions.get(number=2)
    return afield


def on_the_phone(phone, game):
    return words(phone.get(game.url("play:phone")).text.split('class="file recap"')[1].split("</details>")[0])


def on_the_screen(game):
    (page,) = pushed(as_screen(game.campaign)).values()
    return page.split('id="previously"')[1].split("</section>")[0]


def post(gm, game, move, **fields):
    return gm.post(game.url(f"play:{move}"), {"session": game.session.pk, **fields})


def test_it_tells_the_whole_mission_in_order(phones, told):
    assert (
        "Ana, Bob, Cid and Dot set out. "
        "Scene 1 A goose bars the way. The squad meets Goose. A clue: Key. It is warm. A new thread: Who sent it? "
        "Scouted: Yard. Ana pulls it off: “Hiss back”. There was a &lt; 1% chance of that. "
        "Scene 2 A fight breaks out with Guard ×2. Guard 1 gets away. Bob dies. Cause: Stairs. "
        "Where things stand The fallen: Bob. Ticking: Dawn (1 of 4). Left hanging: Who sent it? The bowls"
    ) in on_the_phone(phones[0], told)


def test_only_the_gm_has_the_titles(gm, phones, told):
    assert "Ambush A fight" in recap(gm, told)
    assert "Ambush" not in on_the_phone(phones[0], told)


def test_an_earlier_sessions_page_stops_there(gm, told):
    page = words(gm.get(told.url("play:recap", told.mission.sessions.first().pk)).text)
    assert "The squad meets Goose." in page
    assert "Bob dies" not in page
    assert "Ticking" not in page


def test_it_follows_what_is_hidden_closed_or_put_right(phones, told, squad):
    dossiers = told.campaign.dossiers
    told.do(showing.hide_dossier, dossier=dossiers.get(name="Key"))
    told.do(threads.close, thread=dossiers.get(kind="thread"))
    told.do(deaths.write_epitaph, death=squad[1].deaths.get(), cause="A ladder!", epitaph="")
    text = on_the_phone(phones[0], told)
    assert "Key" not in text
    assert "Left hanging" not in text
    assert "Cause: A ladder! Where" in text


def test_what_is_undone_is_not_told(gm, afield):
    afield.do(gear.add, gear=magic(name="Sock"))
    afield.do(gear.reveal, item=afield.campaign.items.get())
    next_week(afield)
    assert "Found: Sock." in recap(gm, afield)
    for _entry in range(3):
        afield.undo()
    next_week(afield)
    assert "Sock" not in recap(gm, afield)


def test_a_scene_with_nothing_to_tell_joins_the_next(gm, afield):
    for at, title in enumerate(["Road", "Inn", "Bed"]):
        afield.do(scenes.go_to, scene=afield.mission.scenes.create(position=at, title=title))
        if title == "Inn":
            afield.do(showing.show_passage, text="Soup.")
    next_week(afield)
    assert "Road · Inn Soup. Bed Where things stand" in recap(gm, afield)


def test_a_name_or_a_note_cannot_format_the_rest(gm, afield):
    afield.do(showing.show_npc, npc=make(afield.campaign, "[a](http://b) *c*", is_npc=True, status="reserve"))
    afield.do(notes.star, entry=afield.do(notes.note, text="```\nopen"))
    next_week(afield)
    page = gm.get(afield.url("play:table")).text
    assert "<strong>[a](http://b) *c*</strong>" in page
    assert "<p>Nobody has died on this mission.</p>" in page


def test_the_gms_words_replace_it_until_undone(gm, phones, told):
    post(gm, told, "write-recap", recap="You owe [[Goose|the goose]] a %%poisoned%% pie.")
    assert "You owe the goose a pie." in on_the_phone(phones[0], told)
    assert "Scene 1" not in on_the_phone(phones[0], told)
    told.undo()
    assert "Scene 1" in on_the_phone(phones[0], told)


def test_an_empty_text_goes_back_to_the_log(gm, phones, told):
    post(gm, told, "write-recap", recap="Mine")
    post(gm, told, "write-recap", seen='{"recap": "Mine"}')
    assert "Scene 1" in on_the_phone(phones[0], told)


def test_a_stale_tab_does_not_overwrite_it(gm, told):
    post(gm, told, "write-recap", recap="First", seen='{"recap": ""}')
    assert post(gm, told, "write-recap", recap="Second", seen='{"recap": ""}').status_code == 409
    assert fresh(told.session).recap == "First"


def test_the_screen_shows_the_slide_that_the_gm_reads(gm, told):
    assert "Where things stand" in on_the_screen(told)
    post(gm, told, "play-recap", slide=3)
    screen = on_the_screen(told)
    assert "3/4 Scene 2 A fight" in words(screen)
    assert 'class="late"' in screen
    assert "Bob dies." in recap(gm, told)
    assert "Goose" not in recap(gm, told)
    post(gm, told, "play-recap", slide=0)
    assert "Where things stand" in on_the_screen(told)


def test_playing_it_clears_last_weeks_handout_and_logs_nothing(gm, told):
    told.do(showing.show_passage, text="Old")
    entries = told.campaign.entries.count()
    post(gm, told, "play-recap")
    assert "set out" in on_the_screen(told)
    assert told.campaign.entries.count() == entries


def test_the_titles_are_given_only_when_asked_and_undo_takes_them_back(gm, told):
    post(gm, told, "play-recap", slide=3, with_titles=1)
    assert "Ambush" in on_the_screen(told)
    told.undo()
    assert "Ambush" not in on_the_screen(told)


def test_a_starred_entry_is_told_as_players_know_it_even_with_the_titles(gm, phones, told):
    guard = told.campaign.characters.get(status="engaged")
    told.do(notes.star, entry=told.do(health.adjust, character=guard, track="physical", points=-1))
    told.do(notes.note, text="The cook did it")
    told.do(notes.star, entry=told.undo())
    next_week(told)
    told.session = told.mission.sessions.get(number=3)
    post(gm, told, "play-recap", with_titles=1)
    text = on_the_phone(phones[0], told)
    assert "Guard 2 takes a hit." in text
    assert "The cook did it" not in text


def test_the_gms_text_to_read_aloud_has_no_secret_comment(gm, afield):
    entry = afield.do(notes.note, text="A knock.")
    afield.do(notes.star, entry=entry)
    afield.do(notes.comment, entry=entry, text="Nobody moves.")
    afield.do(notes.comment, entry=entry, text="It is the cook.", secret=True)
    next_week(afield)
    text = gm.get(afield.url("play:recap", entry.session_id)).context["text"]
    assert "Nobody moves." in text
    assert "cook" not in text


def test_a_slide_past_the_end_of_a_shortened_text_is_its_last(gm, told):
    post(gm, told, "play-recap", slide=4)
    post(gm, told, "write-recap", recap="Short")
    assert "1/1 Short" in words(on_the_screen(told))


def test_the_next_mission_opens_on_how_this_one_ended(gm, told):
    told.do(missions.end, outcome="failure")
    told.do(missions.start)
    assert "has failed. The fallen: Bob. Left hanging: Who sent it?" in recap(gm, told)


def test_only_a_heading_starts_a_slide():
    text = "Hello\n\nOne *two*\n===\n> ## Quoted\n\n```\n# Code\n```\n### Three"
    assert of_text(text) == (
        Slide("", ("Hello",)),
        Slide("One two", ("> ## Quoted\n\n```\n# Code\n```",)),
        Slide("Three", ()),
    )
