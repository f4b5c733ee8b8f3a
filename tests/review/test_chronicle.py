"""What the chronicle tells, and to whom. See also test_vault and test_three_missions."""

import re
from collections import defaultdict

import pytest

from campaigns.access import Role, Viewer
from core import pdf
from review.chronicle import reader
from review.chronicle.reader import Version
from review.chronicle.values import Sort
from sessions.models import Session
from sessions.moves import combat, deaths, missions, notes, npcs, preparation
from story.moves import clocks, scenes, showing, threads
from tests.core.test_jobs import wait_for_jobs
from tests.office.test_commands import fails, run
from tests.story.writing import add_scene
from tests.support import JPEG, content_of, make, text_of


def read(game, **version):
    return reader.read(Viewer(game.campaign, Role.OWNER), Version(**version))


def beats(game, sort, **version):
    told = (beat for chapter in read(game, **version).chapters for beat, _place in chapter.placed())
    return [beat for beat in told if beat.sort == sort]


def article(game, name):
    return next(one for one in read(game).articles if one.subject.name == name)


def begin(game, title="The ambush"):
    game.do(scenes.go_to, scene=(scene := add_scene(game, game.mission, title=title)))
    return scene


def hand_out(game, name, seats=(), **fields):
    dossier = game.campaign.dossiers.create(name=name, **fields)
    game.do(showing.show_dossier, dossier=dossier, seats=seats)
    return dossier


def meet(game, name):
    npc = make(game.campaign, name, is_npc=True, status="reserve")
    game.do(showing.show_npc, npc=npc)
    return npc


@pytest.fixture
def unprinted(monkeypatch):
    """A PDF is then the HTML that it is made from, and has three pages."""

    def render(html, progress=None):
        for page in (1, 2, 3, 1) if progress else ():
            progress(page)
        return pdf.Printed(html.encode(), defaultdict(int))

    for printer in pdf.PRINTERS:
        monkeypatch.setattr(printer, "render", render)


@pytest.mark.parametrize("route", ["play:chronicle_pdf", "play:chronicle_zip"])
def test_only_a_gm_can_ask_for_titles_or_secrets(gm, phones, afield, unprinted, route):
    begin(afield)
    add_scene(afield, afield.mission, title="Unplayed")
    afield.do(notes.note, text="Aardvark", secret=True)
    hand_out(afield, "Confided", seats=[phones[0].seat], text="Psst", gm_notes="Forged")

    def found(client, **query):
        text = text_of(client.get(afield.url(route), query))
        assert "Scene 1" in text
        return {word for word in ("The ambush", "Unplayed", "Aardvark", "Confided", "Forged") if word in text}

    assert found(gm) == set()
    assert found(gm, titles="on") == {"The ambush"}
    assert found(gm, gm="on") == {"The ambush", "Aardvark", "Confided", "Forged"}
    assert found(phones[0], gm="on", titles="on") == set()
    assert found(gm, gm="on", titles="on", **{"as": phones[0].seat.pk}) == set()


def test_the_gms_copy_says_what_is_secret_and_for_whom(gm, phones, afield):
    afield.do(notes.note, text="Aardvark", secret=True)
    afield.do(showing.show_passage, text="Psst", seats=[phones[0].seat])
    assert beats(afield, Sort.NOTE, for_gm=True)[0].secrecy == "GM only"
    assert beats(afield, Sort.PASSAGE, for_gm=True)[0].secrecy == "For Seat Ana"
    assert "gm-only.zip" in gm.get(afield.url("play:chronicle_zip"), {"gm": ""})["Content-Disposition"]


def test_only_the_gms_form_has_the_tick_boxes(gm, phones, afield):
    assert 'name="titles"' in gm.get(afield.url("play:chronicle")).text
    assert "checkbox" not in re.search("<main.*</main>", phones[0].get(afield.url("play:chronicle")).text, re.DOTALL)[0]


def test_a_title_is_todays_and_an_undone_scene_is_not_counted(afield):
    begin(afield, "Slip")
    afield.undo()
    scene = begin(afield, "The traitor")
    scene.title = "The inn"
    scene.save(update_fields=["title"])
    (section,) = read(afield, with_titles=True).chapters[0].sections
    assert section.heading == "Scene 1"
    assert section.title == "The inn"


def test_a_mission_with_no_scene_goes_by_sessions_and_the_realms_have_their_turn(game, squad):
    game.do(notes.note, text="Before")
    game.do(missions.start, title="Cheese")
    game.do(notes.note, text="First")
    game.do(missions.close_session)
    game.do(missions.open_session, refill=False)
    game.do(missions.end, outcome="success")
    game.do(notes.note, text="Between")
    game.do(missions.start, title="Pie")
    game.do(preparation.draft, title="Draft")
    cheese, pie = read(game).chapters
    assert [one.heading for one in cheese.sections] == ["In the Realms", "Session 1", "Session 2", "Back in the Realms"]
    assert cheese.sections[-1].beats[0].text.text == "Between"
    assert read(game).running.title == pie.title


def test_a_handout_is_printed_once_and_not_if_it_was_taken_back(afield):
    letter = hand_out(afield, "Letter", text="Dear")
    afield.do(showing.hide_dossier, dossier=hand_out(afield, "Slip", text="Oops"))
    afield.do(showing.show_dossier, dossier=letter)
    assert [beat.subjects[0].name for beat in beats(afield, Sort.HANDOUT)] == ["Letter"]
    assert [beat.subjects[0].name for beat in beats(afield, Sort.MEETING)] == ["Letter"]


def test_those_who_are_met_together_stand_together(afield):
    meet(afield, "Odile"), meet(afield, "Odile")
    (meeting,) = beats(afield, Sort.MEETING)
    assert len(meeting.subjects) == 2


def test_a_fight_is_told_in_one_piece(afield, squad):
    first, second, third = afield.guards(3, score=1)
    afield.round(squad[0], faces="666", npc_faces="333")
    afield.settle()
    afield.do(combat.put_out, npc=first), afield.do(combat.put_out, npc=second)
    afield.do(combat.put_out, npc=third, fled=True)
    (fight,) = beats(afield, Sort.FIGHT)
    assert fight.sentence == "The squad wins 1 round of 1. Guard\xa0×2 go down. Guard gets away."
    assert [one.subject.name for one in read(afield).at_large] == ["Guard"]


def test_an_enemy_who_is_fought_again_is_no_longer_at_large(afield):
    ogre = meet(afield, "Ogre")
    afield.do(npcs.send_in, npcs=[ogre], numbers=[1])
    afield.do(combat.put_out, npc=ogre, fled=True)
    afield.do(combat.end)
    afield.do(npcs.send_in, npcs=[afield.campaign.characters.get(name="Ogre")], numbers=[1])
    assert read(afield).at_large == []


def test_a_roll_is_told_if_it_says_what_was_attempted_or_is_starred(afield, squad):
    afield.roll(squad[0], faces="333")
    afield.roll(squad[0], faces="345", description="Climb")
    afield.do(notes.star, entry=afield.roll(squad[0], faces="333"))
    assert [beat.title for beat in beats(afield, Sort.ROLL)] == ["Climb", "Strength against 10"]
    assert [beat.gist for beat, _place in read(afield).chapters[0].starred] == ["Strength against 10"]


def test_a_roll_that_the_gm_overruled_says_so(afield, squad):
    afield.throw(squad[0], faces="666", description="Climb")
    afield.settle(ruling=False)
    (roll,) = beats(afield, Sort.ROLL)
    assert roll.sentence.endswith("18 against 10. The GM rules it a failure.")


def test_a_clock_is_told_once_in_a_scene_as_it_was_left(afield):
    clock = afield.mission.clocks.create(name="Dawn", is_public=True)
    afield.do(clocks.advance, clock=clock), afield.do(clocks.advance, clock=clock)
    assert [beat.clock for beat in beats(afield, Sort.EVENT)] == [(2, 4)]


def test_the_dead_have_their_last_certificate_and_their_successor(afield, squad):
    death = afield.kill(squad[0])
    afield.do(deaths.write_epitaph, death=death, cause="A goose", epitaph="Honk")
    heir = make(afield.campaign, "Ana", status="reserve")
    afield.do(deaths.arrive, request=afield.request(death), newcomer=heir)
    (grave,) = read(afield).graves
    assert grave.subject.name == "Ana (1)"
    assert grave.successor.name == "Ana (2)"
    assert grave.epitaph == "Honk"
    assert beats(afield, Sort.DEATH)[0].sentence == "A goose"


def test_a_thread_hangs_until_it_is_closed(afield):
    hand_out(afield, "The sock", kind="thread")
    afield.do(threads.close, thread=hand_out(afield, "The glove", kind="thread"))
    assert [one.subject.name for one in read(afield).open_threads] == ["The sock"]
    assert [one.subject.name for one in read(afield).closed_threads] == ["The glove"]


def test_a_person_is_known_by_what_was_said_of_them(afield):
    afield.do(showing.show_passage, text="A cyclops knits.")
    meet(afield, "The toll keeper"), meet(afield, "Guard")
    afield.do(notes.note, text="Stay on guard. We owe [[the toll keeper]] a hero.")
    mention, introduction = article(afield, "The toll keeper").quotations
    assert mention.words == "We owe the toll keeper a hero."
    assert introduction.words == "A cyclops knits."
    assert [one.is_an_introduction for one in article(afield, "Guard").quotations] == [True]


def test_a_dossier_says_who_somebody_is_when_they_are_first_met(afield):
    afield.campaign.dossiers.create(kind="person", name="Odile", text="Keeps the toll.", is_public=True)
    afield.do(showing.show_passage, text="Night falls.")
    meet(afield, "Odile")
    afield.do(showing.show_passage, text="Day breaks.")
    afield.do(showing.show_npc, npc=afield.campaign.characters.get(name="Odile"))
    meetings = [beat for beat, _place in read(afield).chapters[0].placed() if beat.sort == "meeting"]
    assert [beat.is_an_introduction for beat in meetings] == [True, False]
    assert article(afield, "Odile").quotations == ()


def test_the_index_has_one_reference_for_each_mission_met_or_named(afield):
    odile = meet(afield, "Odile")
    afield.do(notes.note, text="Odile again.")
    afield.do(showing.show_npc, npc=odile)
    afield.do(missions.end, outcome="success")
    afield.do(missions.start, title="Pie")
    note = afield.do(notes.note, text="Ask Odile.")
    first, second = article(afield, "Odile").references
    assert first.anchor == beats(afield, Sort.MEETING)[0].anchor
    assert second.anchor == f"entry-{note.sequence}"


def test_a_recap_is_in_the_gms_words_or_else_the_logs_without_what_was_just_printed(afield):
    afield.do(showing.show_passage, text="The moon.")
    meet(afield, "Odile")
    (recap,) = read(afield).chapters[0].recaps
    assert "Odile" in recap.text.text
    assert "The moon" not in recap.text.text
    Session.objects.update(recap="> All went well.")
    assert [one.text.text for one in read(afield).chapters[0].recaps] == ["> All went well."]


def test_the_book_as_a_page_has_every_target_and_every_picture_and_keeps_text_as_text(phones, afield, squad):
    picture = afield.campaign.pictures.create(jpeg=JPEG, digest="a" * 32, width=8, height=8)
    begin(afield)
    hand_out(afield, "<b>Map", picture=picture, text="<script>")
    afield.do(notes.star, entry=afield.do(notes.note, text="Ask <i>Odile."))
    meet(afield, "<i>Odile")
    afield.kill(squad[3])
    page = phones[0].get(afield.url("play:chronicle_pdf"), {"html": ""}).text
    targets = set(re.findall(r'href="#([^"]*)"', page))
    assert len(targets) > 12
    assert targets - set(re.findall(r'\sid="([^"]+)"', page)) == set()
    assert not re.search("<b>Map|<script>|<i>Odile", page)
    (address,) = set(re.findall(r'<img[^>]* src="([^"]+)"', page))
    assert phones[0].get(address).content == JPEG


@pytest.mark.parametrize("route", ["play:chronicle", "play:chronicle_pdf", "play:chronicle_zip"])
def test_before_the_first_mission_there_is_nothing_to_tell(gm, game, route):
    game.do(preparation.draft, title="Draft")
    assert "nothing to tell yet" in gm.get(game.url(route)).text


def test_the_command_writes_either_form(afield, unprinted, tmp_path):
    begin(afield)
    run("chronicle", afield.campaign.slug, "-o", tmp_path / "book.pdf", "--titles")
    assert b"The ambush" in (tmp_path / "book.pdf").read_bytes()
    run("chronicle", afield.campaign.slug, "-o", tmp_path / "vault.ZIP")
    assert (tmp_path / "vault.ZIP").read_bytes().startswith(b"PK")
    run("chronicle", afield.campaign.slug, "-o", tmp_path / "vault", "--format", "zip")
    assert (tmp_path / "vault").read_bytes().startswith(b"PK")
    assert "cannot be written" in fails("chronicle", afield.campaign.slug, "-o", tmp_path / "nowhere/vault.zip")


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_with_progress_a_job_makes_the_same_file(gm, afield, unprinted, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    booklet = afield.url("play:booklet", afield.mission.pk)
    for url in (afield.url("play:chronicle_pdf"), afield.url("play:chronicle_zip"), booklet, afield.url("kit_pdf")):
        job = gm.get(url, {"progress": "", "paper": "letter"}).url
        wait_for_jobs()
        assert content_of(gm.get(f"{job}file")) == content_of(gm.get(url, {"paper": "letter"}))
    news = "".join(path.read_text() for path in tmp_path.glob("jobs/*/news"))
    for step in ("Reading mission 1 of 1", "Setting page 3", "Binding 3 pages", "Writing file 1 of"):
        assert step in news


@pytest.mark.django_db(transaction=True)
def test_with_no_pdf_the_job_leads_to_the_page(gm, afield, monkeypatch, settings, tmp_path):
    def render(*arguments):
        raise pdf.PrintingFailed

    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(pdf.Printer, "render", render)
    job = gm.get(afield.url("play:chronicle_pdf"), {"progress": ""}).url
    wait_for_jobs()
    (page,) = re.findall(r'id="job-result"[^>]* href="([^"]+)"', gm.get(job).text)
    assert "Index of people" in gm.get(page.replace("&amp;", "&")).text
