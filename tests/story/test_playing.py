"""The moves that play a story: tapped twice, sent again, undone in either order, and given what is not theirs."""

import pytest

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from core.errors import Forbidden, Refusal, Stale, Unchanged
from sessions.engine import lines
from sessions.engine.declaration import execute
from sessions.models import Entry, Mission
from story.models import Dossier, Showing
from story.progress import current_scene
from table import reader
from tests.support import fresh, make, present


class Story:
    """A campaign on a mission, with one of everything."""

    def __init__(self, campaign):
        self.campaign, self.gm = campaign, Viewer(campaign, Role.OWNER)
        make(campaign)
        self.started = self.do("start-mission")
        self.mission = self.started.mission
        self.wall, self.yard = (self.mission.scenes.create(position=1, title=title) for title in ("Wall", "Yard"))
        self.clock = self.mission.clocks.create(name="Midnight", segments=2)
        self.map = campaign.dossiers.create(name="Map")
        self.cook = make(campaign, "Cook", is_npc=True, status="reserve")
        self.ana, self.bob = (campaign.seats.create(name=name) for name in ("Ana", "Bob"))

    def do(self, move, player=None, key="", **data):
        viewer = self.gm.as_player(player) if player else self.gm
        entries = execute(viewer, move, {name: getattr(value, "pk", value) for name, value in data.items()}, key)
        return entries[-1] if entries else None

    def undo(self, entry):
        return self.do("undo", entry=entry)

    def log_of(self, seat):
        viewer = self.gm.as_player(seat)
        return " ".join(line.facts.sentence for line in lines.read(viewer, Entry.visible_to(viewer)))

    def knows(self, seat):
        return Dossier.visible_to(self.gm.as_player(seat)).exists()

    @property
    def scene(self):
        return current_scene(self.mission.scenes.all())

    @property
    def table(self):
        return reader.read(fresh(self.campaign))

    def moves(self):
        made = {kind: ("make-named", {"scene": self.wall, "name": "New", "kind": kind}) for kind in KINDS}
        return dict(
            scene=("go-to-scene", {"scene": self.wall}),
            advance=("advance-clock", {"clock": self.clock}),
            reveal=("reveal-clock", {"clock": self.clock}),
            passage=("show-passage", {"text": "The moon", "seats": [self.ana.pk]}),
            show=("show-dossier", {"dossier": self.map}),
            face=("show-npc", {"npc": self.cook}),
            whisper=("whisper", {"text": "Psst", "seat": self.ana}),
            shred=("shred", {"subject": f"dossier-{self.map.pk}"}),
            **made,
        )


KINDS = ["npc", "encounter", "item", "clock", "place"]
PLAYED = ["scene", "advance", "reveal", "passage", "show", "face", "whisper", "shred"]


@pytest.fixture
def story(campaign):
    return Story(campaign)


@pytest.mark.parametrize("case", [*PLAYED, *KINDS])
def test_a_move_that_is_sent_again_is_made_once(story, case):
    move, data = story.moves()[case]
    first = story.do(move, key="a", **data)
    after = present()
    assert story.do(move, key="a", **data) == first
    assert present() == after


@pytest.mark.parametrize("case", ["scene", "reveal", "passage", "show", "face", "shred", "npc", "place"])
def test_a_second_tap_is_refused(story, case):
    move, data = story.moves()[case]
    story.do(move, key="a", **data)
    with pytest.raises(Refusal, match=r"already|out of date|Nothing was changed"):
        story.do(move, key="b", **data)


def test_every_played_move_is_undone_to_the_letter(story):
    before, moves = present(), story.moves()
    for entry in reversed([story.do(moves[case][0], **moves[case][1]) for case in PLAYED]):
        story.undo(entry)
    assert present() == before


def test_another_campaigns_rows_are_refused_as_stale(story, owner):
    theirs = Story(Campaign.objects.create(owner=owner, name="Rivals")).moves()
    before = present()
    for move, data in theirs.values():
        with pytest.raises(Refusal, match="out of date"):
            story.do(move, **data)
    assert present() == before


def test_a_player_makes_none_of_them_for_another_seat(story):
    for move, data in story.moves().values():
        with pytest.raises(Forbidden):
            story.do(move, player=story.bob, **data)


# Scenes


def test_scenes_are_undone_in_either_order(story):
    first, second = (story.do("go-to-scene", scene=scene) for scene in (story.wall, story.yard))
    story.undo(first)
    assert story.scene == story.yard
    story.undo(second)
    assert story.scene is None


def test_a_return_to_a_scene_is_undone_before_its_first_visit(story):
    first, _second, third = (story.do("go-to-scene", scene=scene) for scene in (story.wall, story.yard, story.wall))
    with pytest.raises(Refusal, match="Undo this first"):
        story.undo(first)
    story.undo(third)
    assert story.scene == story.yard


def test_another_missions_scene_and_clock_are_not_played(story):
    story.do("draft", title="Later")
    draft = Mission.objects.get(title="Later")
    with pytest.raises(Refusal, match="another mission"):
        story.do("go-to-scene", scene=draft.scenes.create(position=1, title="Elsewhere"))
    with pytest.raises(Refusal, match="another mission"):
        story.do("advance-clock", clock=draft.clocks.create(name="Noon"))


def test_a_shredded_scene_comes_back_as_the_current_one(story):
    entered = story.do("go-to-scene", scene=story.wall)
    shredded = story.do("shred", subject=f"scene-{story.wall.pk}")
    assert story.scene is None
    with pytest.raises(Refusal, match="Undo this first"):
        story.undo(entered)
    story.undo(shredded)
    assert story.scene == story.wall


@pytest.mark.parametrize("work", [("add-scene", {}), ("add-clock", {"name": "Noon"})])
def test_undo_does_not_take_away_a_mission_that_was_written_in(story, work):
    drafted = story.do("draft", title="Later")
    story.do(work[0], mission=Mission.objects.get(title="Later"), **work[1])
    with pytest.raises(Refusal, match="has been worked on since"):
        story.undo(drafted)


def test_undoing_the_start_of_a_scenario_keeps_its_scenes(story):
    story.do("end-mission", outcome="success")
    story.do("draft", title="Later")
    draft = Mission.objects.get(title="Later")
    story.do("add-scene", mission=draft)
    for entry in reversed(execute(story.gm, "start-scenario", {"draft": draft.pk})):
        story.undo(entry)
    assert fresh(draft).is_draft
    assert draft.scenes.get().entered_at == []


# Clocks


def test_a_clock_stops_at_both_ends(story):
    with pytest.raises(Unchanged):
        story.do("advance-clock", clock=story.clock, by=-1)
    story.do("advance-clock", clock=story.clock, by=5)
    assert fresh(story.clock).filled == 2
    with pytest.raises(Stale, match="already full"):
        story.do("advance-clock", clock=story.clock)


def test_a_secret_advance_is_not_undone_behind_the_players_backs_once_revealed(story):
    advanced = story.do("advance-clock", clock=story.clock)
    assert "Midnight" not in story.log_of(story.ana)
    story.do("reveal-clock", clock=story.clock)
    with pytest.raises(Refusal, match="Undo this first"):
        story.undo(advanced)


def test_undoing_a_clock_revealed_by_mistake_takes_its_name_back(story):
    revealed, advanced = (story.do(move, clock=story.clock) for move in ("reveal-clock", "advance-clock"))
    story.undo(advanced)
    story.undo(revealed)
    assert "Midnight" not in story.log_of(story.ana)


# Showing


def test_a_clue_for_two_seats_names_neither_to_the_other(story):
    story.do("show-dossier", dossier=story.map, seats=[story.ana.pk, story.bob.pk])
    assert "Map" in story.log_of(story.ana)
    assert "Bob" not in story.log_of(story.ana)


def test_a_clue_given_twice_is_taken_back_from_the_last(story):
    first, second = (story.do("show-dossier", dossier=story.map, seats=[seat.pk]) for seat in (story.ana, story.bob))
    with pytest.raises(Refusal, match="Undo this first"):
        story.undo(first)
    story.undo(second)
    assert story.knows(story.ana)
    assert not story.knows(story.bob)
    assert "Map" not in story.log_of(story.bob)


def test_a_hidden_dossier_leaves_the_screens_and_undo_puts_it_back(story):
    story.do("show-dossier", dossier=story.map)
    hidden = story.do("hide-dossier", dossier=story.map)
    assert not story.knows(story.ana)
    assert story.table.shown == ()
    story.undo(hidden)
    assert story.table.shown[0].dossier.name == "Map"


@pytest.mark.parametrize("to_everybody", [True, False])
def test_a_dossier_taken_back_then_given_to_another_seat_does_not_return_to_the_first(story, to_everybody):
    story.do("show-dossier", dossier=story.map, seats=[] if to_everybody else [story.ana.pk])
    story.do("hide-dossier", dossier=story.map)
    story.do("show-dossier", dossier=story.map, seats=[story.bob.pk])
    assert [one.seat_ids for one in story.table.shown] == [(story.bob.pk,)]


def test_what_was_taken_down_can_be_shown_again(story):
    story.do("show-dossier", dossier=story.map)
    story.do("take-down")
    story.do("show-dossier", dossier=story.map)
    assert len(story.table.shown) == 1


def test_taking_one_thing_down_leaves_what_others_are_looking_at(story):
    story.do("show-passage", text="For all")
    for text in ("An earlier secret", "For Bob"):
        story.do("show-passage", text=text, seats=[story.bob.pk])
    story.do("take-down", sequence=story.table.shown[0].sequence)
    assert [one.text for one in story.table.shown] == ["For all"]


def test_a_passage_loses_its_marks(story):
    story.do("show-passage", text="[[Climb: Strength, Hard]] to [[Cook|the cook]] %%a spy%%")
    assert Showing.objects.get().text == "Climb to the cook"


# Whispers


def test_an_answer_puts_a_whisper_away_and_is_undone_first(story):
    asked = story.do("whisper", player=story.ana, text="Is it a trap?")
    answered = story.do("whisper", seat=story.ana, text="Yes")
    assert [one.text for one in story.table.whispers] == ["Yes"]
    with pytest.raises(Refusal, match="Undo this first"):
        story.undo(asked)
    story.undo(answered)
    assert [one.text for one in story.table.whispers] == ["Is it a trap?"]


def test_a_player_cannot_put_away_what_the_gm_has_yet_to_read(story):
    story.do("whisper", player=story.ana, text="Psst")
    story.do("put-away-whispers", player=story.ana)
    assert len(story.table.whispers) == 1


def test_a_player_puts_away_only_their_own_whispers(story):
    for seat in (story.ana, story.bob):
        story.do("whisper", seat=seat, text=f"For {seat.name}")
    story.do("put-away-whispers", player=story.ana)
    assert [one.text for one in story.table.whispers] == ["For Bob"]


@pytest.mark.parametrize("case", ["passage", "whisper"])
def test_nothing_goes_to_a_removed_seat_nor_to_everybody_instead(story, case):
    move, data = story.moves()[case]
    story.ana.remove()
    with pytest.raises(Refusal, match="out of date"):
        story.do(move, **data)


def test_a_removed_seats_whisper_leaves_the_table(story):
    story.do("whisper", player=story.ana, text="Psst")
    story.ana.remove()
    assert story.table.whispers == ()


def test_the_pause_card_is_raised_twice_and_logs_nothing(story):
    for seat in (story.ana, story.bob):
        story.do("pause", player=seat)
    assert story.table.is_paused
    assert story.campaign.entries.last() == story.started
    with pytest.raises(Forbidden):
        story.do("resume", player=story.ana)
