"""The scene on the GM's table."""

import re

import pytest

from sessions.models import Plan
from sessions.moves import combat, preparation, sheets
from story.moves import naming, scenes, showing, shredding, whispers, writing
from story.moves.notes import write_gm_notes
from table import reader
from table.scenario import NameCue, PassageCue, RollCue
from tests.support import fresh, give, magic, make
from tests.table.listening import as_gm
from tests.table.test_regions import Streams, count


@pytest.fixture
def play(afield):
    """Writes a scene and goes to it."""

    def begin(text, title="Wall"):
        afield.do(writing.add, mission=afield.mission, title=title, text=text)
        afield.do(scenes.go_to, scene=(scene := afield.mission.scenes.last()))
        return scene

    return begin


def cues(game, kind):
    pieces = reader.read(fresh(game.campaign), with_scenario=True).scenario.pieces
    return [piece for piece in pieces if isinstance(piece, kind)]


def ticks(game):
    return [cue.outcomes for cue in cues(game, RollCue)]


def page(gm, game, **query):
    return " ".join(gm.get(game.url("play:table"), query).text.split())


def test_a_roll_is_ticked_once_it_is_settled_and_unticked_by_undo(afield, play, squad):
    play("[[Climb: Strength 10]] [[Dig: Strength 10]]")
    afield.throw(squad[0], faces="666", description="Climb")
    assert ticks(afield) == [(), ()]
    afield.settle()
    assert ticks(afield) == [(True,), ()]
    afield.undo()
    assert ticks(afield) == [(), ()]


def test_a_labelled_roll_is_ticked_even_if_the_players_talked_the_gm_into_another_characteristic(afield, play, squad):
    play("[[Climb: Strength, Hard]]")
    afield.roll(squad[0], faces="11", characteristic="agility", description="Climb")
    assert ticks(afield) == [(False,)]


def test_rolls_with_no_label_are_ticked_in_turn_by_what_was_rolled(afield, play, squad):
    play("[[Strength 10]] [[Strength 11]] [[Strength, Easy]] [[Strength 10]]")
    for faces in ("666", "333", "555"):
        afield.roll(squad[0], faces=faces)
    assert ticks(afield) == [(True,), (), (), (False, True)]


def test_a_scene_keeps_its_ticks_when_it_is_played_again_and_takes_none_from_another(afield, play, squad):
    first = play("> Hark.\n\n[[Strength 10]]")
    afield.roll(squad[0], faces="666")
    afield.do(showing.show_passage, text="Hark.")
    play("> Hark.\n\n[[Strength 10]]", "Yard")
    assert ticks(afield) == [()]
    assert not cues(afield, PassageCue)[0].was_shown
    afield.roll(squad[0], faces="333")
    afield.do(scenes.go_to, scene=first)
    assert ticks(afield) == [(True,)]
    assert cues(afield, PassageCue)[0].was_shown


def test_a_prepared_roll_gives_its_threshold_and_the_whole_squads_odds(gm, afield, play):
    play("[[Climb: Agility, Hard]]")
    # Eight dice beat 24 in 76% of their throws.
    assert re.search(r"Climb</b> <span>Agility 24</span> <span class=\"cue-odds\">76%", page(gm, afield))


def test_each_difficulty_gives_its_odds_for_the_dice_that_are_chosen(gm, afield, squad):
    assert "odds with 8 dice" in page(gm, afield)
    chosen = {"characteristic": "strength", "difficulty": "hard", "participants": squad[0].pk}
    answer = gm.get(afield.url("play:odds"), chosen).text
    assert "odds with 3 dice" in answer
    assert re.search(r'#odds-easy">74%', answer)  # 160 throws of 216 beat 8.


def test_a_prepared_roll_waits_while_dice_are_out_and_leads_to_a_plain_action_in_a_fight(gm, afield, play):
    play("[[Strength 10]]")
    button = r'<button type="button" class="cue cue-roll" id="cue1" (disabled)?'
    assert re.search(button, page(gm, afield))[1] is None
    afield.throw()
    assert re.search(button, page(gm, afield))[1] == "disabled"
    afield.cancel()
    afield.guards()
    fight = afield.mission.encounters.get().pk
    assert f"?plain={fight}#cue1" in page(gm, afield)
    assert re.search(button, page(gm, afield, plain=fight))[1] is None


def test_each_name_stays_with_its_npc_when_two_swap_names(afield, campaign, play):
    play("[[Gog]] and [[Magog|his brother]]")
    gog, magog = (make(campaign, name, is_npc=True, status="reserve") for name in ("Gog", "Magog"))
    for npc, name in [(gog, "Nobody"), (magog, "Gog"), (gog, "Magog")]:
        afield.do(sheets.edit_npc, character=npc, values={"name": name})
    assert {cue.label: cue.thing.pk for cue in cues(afield, NameCue)} == {"Magog": gog.pk, "his brother": magog.pk}


def test_a_prepared_fight_offers_no_second_start(gm, afield, campaign, play):
    goose = make(campaign, "Goose", is_npc=True, status="reserve")
    afield.do(preparation.plan, mission=afield.mission, name="Geese", npcs=[goose], numbers=[2])
    play("[[Geese]]")
    assert 'form="cue-plan"' in page(gm, afield)
    afield.do(preparation.start_plan, plan=Plan.objects.get())
    assert 'form="cue-plan"' not in page(gm, afield)
    afield.do(combat.end)
    assert 'form="cue-plan"' not in page(gm, afield)


def test_a_clue_for_chosen_phones_is_refused_when_none_is_ticked(gm, afield, campaign, phones):
    clue = campaign.dossiers.create(name="Letter")
    response = gm.post(afield.url("play:show-dossier"), {"dossier": clue.pk, "privately": 1})
    assert "Pick a player." in response.text
    assert not fresh(clue).is_public


def test_a_confided_clue_says_who_has_it(gm, afield, campaign, phones, play):
    clue = campaign.dossiers.create(name="Letter")
    play("[[Letter]]")
    gm.post(afield.url("play:show-dossier"), {"dossier": clue.pk, "seats": phones[1].seat.pk})
    assert "✓ Seat Bob" in page(gm, afield)


def test_a_scenes_words_stay_words(gm, afield, play):
    play('> <img src=x>"><b>\n\n[[<i>x</i>]] [["><u>: Strength 3]] <!--slot main-->', "<s>")
    assert re.findall(r"<(?:img src=x|i>x|u>|s>)", page(gm, afield)) == []


def test_an_npcs_notes_and_spent_item_are_at_hand_in_a_fight_and_a_copy_has_its_originals_notes(gm, afield, campaign):
    goose = make(campaign, "Goose", is_npc=True, status="reserve", in_bestiary=True)
    afield.do(write_gm_notes, subject=goose, gm_notes="Fears walnuts")
    give(goose, magic(name="Beak", uses=1))
    gm.post(afield.url("play:engage"), {"npcs": goose.pk, "numbers": 1})
    afield.round()
    afield.play(campaign.items.last())
    shown = page(gm, afield)
    assert '<span class="muted">Fears walnuts</span>' in shown
    assert "<s>Beak</s> It is spent." in shown


def test_a_whisper_stays_on_the_gms_table_until_it_is_answered(gm, afield, phones):
    phones[0].post(afield.url("play:whisper"), {"text": "I pocket the spoon"})
    assert f'id="whisper{phones[0].seat.pk}"' in page(gm, afield)
    afield.do(whispers.whisper, text="Nobody saw", seat=phones[0].seat)
    assert f'id="whisper{phones[0].seat.pk}"' not in page(gm, afield)


def test_a_roll_does_not_send_the_scenes_text_again(gm, afield, campaign, play):
    play("Long words. [[Strength 10]] More words.")
    streams = Streams(ticket := as_gm(gm, campaign))
    assert b"Long words" in streams.messages()[ticket]
    afield.roll(faces="1" * 12)
    message = streams.messages()[ticket]
    assert b"cue-odds" in message
    assert b"Long words" not in message


def test_a_scenes_queries_do_not_grow_with_its_names(gm, afield, play):
    def queries(number):
        names = {f"{kind} {number}{at}": kind for kind, _label in naming.KINDS for at in range(number)}
        scene = play(" ".join(f"[[{name}]]" for name in names))
        for name, kind in names.items():
            afield.do(naming.make, scene=scene, name=name, kind=kind)
        return count(lambda: gm.get(afield.url("play:table")))

    assert [queries(1), queries(3)] == [26, 26]


def test_a_players_whisper_takes_neither_the_damage_card_nor_the_undo_button(gm, afield, campaign, phones):
    afield.guards()
    afield.round()
    settled = afield.settle()
    phones[0].post(afield.url("play:whisper"), {"text": "I hide"})
    assert 'id="suggested-damage"' in page(gm, afield)
    assert reader.read(campaign).to_undo.pk == settled.pk


def test_a_clue_that_is_then_shown_to_all_is_on_its_first_readers_phone_once(afield, campaign, phones):
    clue = campaign.dossiers.create(name="Letter")
    afield.do(showing.show_dossier, dossier=clue, seats=[phones[0].seat])
    afield.do(showing.show_dossier, dossier=clue)
    assert phones[0].get(afield.url("play:phone")).text.count("data-shown=") == 1


def test_shredding_the_current_scene_does_not_bring_back_what_the_one_before_showed(afield, campaign, play):
    play("> Hark.")
    afield.do(showing.show_passage, text="Hark.")
    afield.do(shredding.shred, subject=play("", "Yard"))
    assert reader.read(fresh(campaign)).shown == ()
