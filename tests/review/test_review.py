import csv
import io
from fractions import Fraction

import pypdf
import pytest
from django.utils.html import strip_tags

from campaigns.access import Role, Viewer
from review import debrief, memorial, numbers, replay
from sessions.models import Entry
from sessions.moves import deaths, health, missions, notes, pools, sheets
from tests.office.test_commands import run
from tests.office.test_secrets import text_of
from tests.support import fresh, make


@pytest.fixture
def played(afield, campaign, squad):
    """Three rolls of two dice, a fourth undone, a wound, a death and a replacement."""
    ana, bob, _cid, _dot = squad
    afield.roll(ana, characteristic="agility", threshold=11, faces="66", description="Sauter le fossé")  # 1/36
    afield.roll(ana, characteristic="agility", threshold=7, faces="12")  # 15/36
    afield.roll(bob, characteristic="cunning", threshold=3, faces="11")  # 33/36
    afield.roll(bob, characteristic="cunning", threshold=2, faces="11")
    afield.undo()
    afield.do(health.adjust, character=bob, track="physical", points=-3)
    afield.do(deaths.die, character=bob, cause="A goose", epitaph="Honk")
    afield.do(deaths.arrive, request=afield.request(bob.deaths.get()), newcomer=make(campaign, "Eve", status="reserve"))
    afield.viewer = Viewer(campaign, Role.OWNER)
    return afield


def test_the_numbers_of_a_small_session(gm, played):
    found = gm.get(played.url("play:numbers")).context["numbers"]
    assert (found.overall.rolls, found.overall.successes, found.overall.expected) == (3, 1, pytest.approx(49 / 36))
    assert (found.by_characteristic["Agility"].expected, found.overall.verdict) == (
        pytest.approx(16 / 36),
        "Too few rolls to tell",
    )
    assert found.attendance == [
        ("Ana", 2, 1, Fraction(2, 3)),
        ("Bob", 1, 2, Fraction(1, 3)),
        ("Cid", 0, 3, 0),
        ("Dot", 0, 3, 0),
    ]
    assert (found.typed.counts, found.generated.total) == ({1: 3, 2: 1, 6: 2}, 0)


def test_how_long_the_pot_lasts(gm, afield, squad):
    for faces in ("111111", "111333", "111111", "1"):
        afield.roll(*squad[:2], faces=faces)
    assert gm.get(afield.url("play:numbers")).context["numbers"].pot_life == [("Half gone", 1, 2), ("Empty", 1, 4)]


@pytest.mark.parametrize(
    ("counts", "verdict"), [([9] * 6, "Too few"), ([8, 12, 10, 9, 11, 10], "Nothing"), ([5] * 5 + [35], "Uneven")]
)
def test_faces_are_judged_only_when_there_are_enough(counts, verdict):
    faces = numbers.FaceCount()
    faces.counts.update(dict(enumerate(counts, 1)))
    assert faces.verdict.startswith(verdict)


@pytest.mark.parametrize(("successes", "verdict"), [(8, "As promised"), (13, "Better"), (3, "Worse")])
def test_luck_is_judged_at_two_standard_deviations(successes, verdict):
    luck = numbers.Luck()
    for roll in range(16):
        luck.add(Fraction(1, 2), roll < successes)
    assert luck.verdict.startswith(verdict)


def test_the_debrief_finds_the_turning_points_and_the_awards(played):
    found = debrief.debrief(played.viewer, played.mission)
    assert [(chance, roll.facts.threshold) for _label, chance, roll in found["turning_points"]] == [
        (Fraction(1, 36), 11),
        (Fraction(3, 36), 3),
    ]
    assert [award[1:] for award in found["awards"]] == [
        ("Ana and Bob", "2 dice buried"),
        ("Ana", "2 sixes rolled"),
        ("Bob", "3 points of health lost"),
        ("Cid and Dot", "3 rolls sat out"),
    ]
    chart = found["chart"]
    assert [kind for _x, kind in chart["marks"]] == ["death", "arrival"]
    assert (chart["deaths"], chart["arrivals"]) == ("Bob", "Eve")


def test_the_report_and_the_certificate_print(gm, played, squad, tmp_path):
    run("report", played.campaign.slug, "-o", tmp_path / "report.pdf")
    (page,) = pypdf.PdfReader(tmp_path / "report.pdf").pages
    assert all(text in page.extract_text() for text in ("Cheese", "A goose", "Golden Shovel", "Sauter le fossé"))
    assert "1 mission, 1 roll" in " ".join(text_of(gm.get(played.url("play:certificate", squad[1].pk))).split())


def test_replay_shows_things_as_they_stood(gm, played, squad):
    played.do(sheets.edit, character=squad[0], values={"name": "Anna"})

    def at(step):
        context = gm.get(played.url("play:replay", played.mission.sessions.get().pk), {"step": step}).context
        return context["bowls"].pot, [(one["name"], one["physical_health"]) for one in context["squad"]]

    assert at(3) == (14, [("Ana", 4), ("Bob", 4), ("Cid", 4), ("Dot", 4)])
    assert at(5) == (12, [("Ana", 4), ("Bob", 1), ("Cid", 4), ("Dot", 4)])
    assert at(99) == (12, [("Anna", 4), ("Cid", 4), ("Dot", 4), ("Eve", 4)])
    assert replay.squad_at(played.viewer, 0)[0]["name"] == "Ana"


@pytest.mark.parametrize(
    ("query", "kinds"),
    [
        ({"q": "FOSSE sauter"}, ["roll"]),
        ({"q": "meurt"}, ["death"]),
        ({"kind": "reinforcement"}, ["reinforcement", "request"]),
        ({"outcome": "success"}, ["roll"]),
        ({"characteristic": "agility", "outcome": "failure"}, ["roll"]),
        ({"character": "Eve"}, ["reinforcement"]),
        ({"q": "%"}, []),
    ],
)
def test_filters(gm, played, query, kinds):
    if "character" in query:
        query = {"character": played.campaign.characters.get(name="Eve").pk}
    assert [entry.kind for entry in gm.get(played.url("play:log"), query).context["entries"]] == kinds


def test_a_round_folds_with_its_powers_and_damage_and_a_link_opens_it(gm, afield, squad):
    guard, _other = afield.guards()
    thrown = afield.round(squad[0])
    afield.play(squad[0])
    afield.settle()
    afield.do(health.adjust, character=guard, track="physical", points=-1)
    (fold,) = [block for block in gm.get(afield.url("play:log")).context["blocks"] if block.roll]
    assert ([entry.kind for entry in fold.entries], fold.is_open) == (["power", "roll", "health"], False)
    linked = gm.get(afield.url("play:entry", thrown.sequence), follow=True).context["blocks"][0]
    assert (linked.roll, linked.is_open) == (fold.roll, True)


def test_a_starred_moment_and_its_note_make_the_recap_until_the_first_roll(gm, phones, played):
    leap = Entry.objects.filter(kind="roll").first()
    gm.post(played.url("play:star"), {"entry": leap.pk})
    gm.post(played.url("play:comment"), {"entry": leap.pk, "text": "Legendary"})
    assert [line.pk for line in gm.get(played.url("play:log"), {"kind": "starred"}).context["entries"]] == [leap.pk]
    played.do(missions.close_session)
    played.do(missions.open_session, refill=True)
    recap = " ".join(strip_tags(phones[0].get(played.url("play:phone")).text).split())
    assert "“Sauter le fossé”. Legendary" in recap
    assert "Eve arrives to replace Bob." in recap
    assert "left at 12 in the Pot" in recap
    assert "<p>Legendary</p>" in gm.get(played.url("play:table")).text
    played.roll()
    assert "Previously" not in gm.get(played.url("play:table")).text


def test_the_memorial_follows_each_players_line_and_forgets_an_undone_death(played, squad):
    played.kill(squad[2])
    played.undo()
    assert [
        grave["character"].name for grave in memorial.graves(played.viewer, memorial.deaths_seen_by(played.viewer))
    ] == ["Bob"]
    assert [(player, [one.name for one in line]) for player, line in memorial.lines(played.viewer)] == [
        ("Seat Bob", ["Bob", "Eve"])
    ]
    assert fresh(squad[2]).is_alive


def test_the_csv_has_a_row_for_each_entry_and_no_formula(played):
    played.do(notes.note, text='=HYPERLINK("x");\n@y')
    played.do(pools.rest)
    text = run("export_log", played.campaign.slug, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=";"))
    assert (text[0], [int(row["sequence"]) for row in rows]) == ("\ufeff", list(range(1, Entry.objects.count() + 1)))
    assert (rows[-2]["sentence"], rows[2]["faces"], rows[2]["success"]) == ('\'=HYPERLINK("x");\n@y', "6 6", "1")


def test_markdown_keeps_text_as_text_strikes_the_undone_and_follows_the_selection(gm, played):
    played.do(notes.free_roll, dice=1, description="<b>*x*</b>")
    whole = run("export_log", played.campaign.slug, "--format", "md")
    assert r"\<b\>\*x\*\</b\>" in whole
    assert whole.count("~~") == 2
    assert text_of(gm.get(played.url("play:md"), {"kind": "death"})).count("\n- ") == 1
