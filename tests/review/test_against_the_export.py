"""After random play, the recap, the debrief, the numbers and the memorial agree with a count made from log.jsonl."""

import html
import json
import re
import statistics
from collections import Counter, defaultdict
from datetime import datetime
from fractions import Fraction
from random import Random

import pytest
from django.test import Client
from django.utils.formats import date_format

from campaigns.words import CHARACTERISTICS
from sessions.models import Mission, Session
from sessions.moves import missions
from tests.marks import slow
from tests.review.eventful_play import play
from tests.review.tally import Tally, bowls, chance, newcomers, only, standing_refusals
from tests.support import text_of

# Reading the pages


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def parts(markup, tag, attributes=""):
    return re.findall(rf"<{tag}\b{attributes}[^>]*>(.*?)</{tag}>", markup, re.DOTALL)


def sections(markup):
    split = (part.split("</h2>", 1) for part in parts(markup, "section"))
    return {words(title): body for title, body in split}


def rows(table):
    return [[words(cell) for cell in parts(row, "t[hd]")] for row in parts(table, "tr")[1:]]


def sentences(*pieces):
    return " ".join(filter(None, pieces))


def counted(number, one, many):
    return f"{number} {one if number == 1 else many}"


def percent(share):
    rounded = int(share * 100 + Fraction(1, 2))
    return "< 1%" if rounded == 0 < share else "> 99%" if rounded == 100 and share < 1 else f"{rounded}%"


# What they should say


def starred_notes(tally, records, is_gm):
    def told(one, marked):
        return sentences(one["text"], "GM only" if marked else "") if is_gm or not one["secret"] else ""

    marks = defaultdict(list)
    for mark in only(tally.log, "star", "comment"):
        marks[mark["target"]].append(mark)
    return {
        note["sequence"]: sentences(
            told(note, note["secret"]),
            *(told(one, one["secret"] and not note["secret"]) for one in only(marks[note["sequence"]], "comment")),
        )
        for note in only(records, "note")
        if only(marks[note["sequence"]], "star") and (is_gm or not note["secret"])
    }


def refusals(tally, records):
    return sentences(*(f"The Realms refuse to replace {tally.label(one['dead'])}." for one in records))


def last_words(tally, death):
    return [one for one in only(tally.log, "death", "epitaph") if one["who"] is death["who"]][-1]


def check_recap(tally, page, is_gm):
    """The session is cut out by its opening and the next one's: the export's own `session` is not trusted."""
    opening, following = (one["sequence"] for one in only(tally.log, "mission_started", "session_opened")[-2:])
    mission = tally.of_mission(next(one["mission"] for one in tally.log if one["sequence"] == opening))
    so_far = [one for one in mission if one["sequence"] < following]
    own = [one for one in so_far if opening <= one["sequence"]]
    (recap,) = parts(page, "details", ' class="file recap"')
    told = [words(re.sub("</?strong>", "", slide)) for slide in parts(recap, "section")]
    story, closing = " ".join(told[1:-1]), told[-1]

    dead, arrivals = only(so_far, "death"), only(so_far, "reinforcement")
    assert story.count(" dies.") == len(dead)
    assert story.count(" arrives to replace ") == len(arrivals)
    for one in dead:
        assert f"{tally.label(one['who'])} dies." in story
    for one in arrivals:
        assert f"{tally.label(one['who'])} arrives to replace {tally.label(one['dead'])}." in story

    fallen = " and ".join(tally.labels(one["who"] for one in dead).rsplit(", ", 1))
    losses = f"The fallen: {fallen}." if dead else "Nobody has died on this mission."
    assert sentences(losses, refusals(tally, [one for one in standing_refusals(mission) if one in so_far])) in closing
    left = "The bowls were left at {} in the Pot and {} in the Cemetery.".format(*bowls(own)[-1])
    assert closing.endswith(left) != bool(only(so_far, "mission_ended"))

    noted = [one for one in only(tally.log, "note") if opening < one["sequence"] and (is_gm or not one["secret"])]
    for note in [one for one in noted if one in own or one["mission"] is None][-1:]:
        assert note["text"] in words(recap)
    for starred in starred_notes(tally, so_far, is_gm).values():
        assert starred in words(recap)


def check_debrief(tally, records, page, is_gm):
    found, rolls, came = sections(page.split("</article>")[0]), only(records, "roll"), newcomers(records)
    successes = counted(sum(one["success"] for one in rolls), "success", "successes")
    assert f" {counted(len(rolls), 'roll', 'rolls')}, of which {successes}." in words(page)

    served = records[0]["members"] + [one["who"] for one in only(records, "joined")]
    squad = tally.labels(one for one in served if one not in came)
    assert words(found["Squad"]) == sentences(f"{squad}.", came and f"Newcomers {tally.labels(came)}.")

    dead = only(records, "death")
    losses = [sentences("†", tally.label(one["who"]), last_words(tally, one)["epitaph"]) for one in dead]
    losses = losses or ["Nobody died. An inquiry has been opened."]
    assert words(found["Losses"]) == sentences(*losses, refusals(tally, standing_refusals(records)))

    pots, arrivals = [pot for pot, _cemetery in bowls(records)], [one["who"] for one in only(records, "reinforcement")]
    assert words(parts(page, "figcaption")[0]) == sentences(
        f"The Pot (solid line) starts at {pots[0]}, is {min(pots)} at its lowest and ends at {pots[-1]}.",
        f"The Cemetery (dashes) ends at {bowls(records)[-1][1]}.",
        dead and f"Crosses mark the deaths, in order: {tally.labels(one['who'] for one in dead)}.",
        arrivals and f"Triangles mark the reinforcements: {tally.labels(arrivals)}.",
    )
    # From the first scene on, what is starred stands under its scene.
    starred = starred_notes(tally, records, is_gm)
    first_scene = min((one["sequence"] for one in only(records, "scene")), default=float("inf"))
    under_scenes = words(found.get("Scene by scene", ""))
    assert [text for at, text in starred.items() if at > first_scene and text not in under_scenes] == []
    before = {at: text for at, text in starred.items() if at < first_scene}
    check_turning_points(rolls, before, found.get("Turning points", ""))
    check_prizes(tally, records, found.get("Distinctions", ""))


def check_turning_points(rolls, starred, section):
    found = dict(map(words, part.split("</h3>")) for part in re.split("<h3[^>]*>", section)[1:])
    assert found.pop("Starred", "") == sentences(*starred.values())
    for success, outcome in [(True, "success"), (False, "failure")]:
        fair = [one for one in rolls if one["success"] == success and not one["overruled"]]
        odds = [(chance(one) if success else 1 - chance(one), one) for one in fair]
        least, roll = min(odds, key=lambda pair: pair[0], default=(1, None))
        if least < Fraction(1, 2):
            sentence = found.pop(f"The least likely {outcome} · {percent(least)}")
            assert re.search(rf": {roll['total']} (against|for the squad,) {roll['threshold']}\b", sentence)
    assert found == {}


def check_prizes(tally, records, section):
    counts = defaultdict(Counter)
    for roll in only(records, "roll"):
        counts["Medal for Prudence"].update(roll["idle"])
        for person, faces in roll["hands"].items():
            counts["Golden Shovel"][person] += sum(face <= 2 for face in faces)
            counts["Order of the Resurrection"][person] += faces.count(6)
    for change in only(records, "health"):
        if "who" in change:
            counts["Honorary Doormat"][change["who"]] += max(0, change["before"] - change["after"])
    expected = {
        title: ({tally.label(person) for person in count if count[person] == best}, best)
        for title, count in counts.items()
        if (best := max(count.values(), default=0))
    }
    prizes = re.findall(r'"title">(.*?)</span><b>(.*?)</b><br>(\d+)', section)
    assert {title: (set(re.split(", | and ", words(who))), int(best)) for title, who, best in prizes} == expected


def check_luck(row, rolls):
    _label, count, won, expected = row
    odds, successes = [chance(one) for one in rolls], sum(one["success"] for one in rolls)
    assert int(count) == len(rolls)
    assert int(won) == successes
    assert float(expected) == pytest.approx(float(sum(odds)), abs=0.0501)
    gap, spread = successes - sum(odds), sum(one * (1 - one) for one in odds)
    verdict = "As promised" if gap**2 <= 4 * spread else "Better than promised" if gap > 0 else "Worse than promised"
    assert row[0].endswith("Too few rolls to tell" if len(rolls) < 10 else verdict)


def check_numbers(tally, records, page):
    rolls, (by_level, by_characteristic, attendance, pot) = only(records, "roll"), map(rows, parts(page, "table"))
    fair = [one for one in rolls if not one["overruled"] and chance(one) is not None]
    check_luck(by_level.pop(), fair)
    for table, label_of in [
        (by_level, lambda roll: "Combat" if "npcs" in roll else "Other"),
        (by_characteristic, lambda roll: str(CHARACTERISTICS[roll["characteristic"]])),
    ]:
        assert len(table) == len(set(map(label_of, fair)))
        for row in table:
            check_luck(row, [one for one in fair if row[0].startswith(f"{label_of(one)} ")])

    went = Counter(person for roll in rolls for person in roll["hands"])
    idle = Counter(person for roll in rolls for person in roll["idle"])
    assert sorted(attendance) == sorted(
        [tally.label(one), str(went[one]), str(idle[one]), percent(Fraction(went[one], went[one] + idle[one]))]
        for one in went + idle
    )

    fills = []
    for one in records:
        if one["kind"] == "mission_started" or one.get("refill"):
            fills.append([])
        elif one["kind"] == "roll":
            fills[-1] += bowls([one])
    for row, is_reached in zip(pot, [lambda pot, cemetery: pot <= cemetery, lambda pot, _: not pot], strict=True):
        reached = [[is_reached(*pair) for pair in fill] for fill in fills]
        after = [one.index(True) + 1 for one in reached if True in one]
        assert row[1:] == [f"{len(after)} / {len(fills)}", f"{statistics.median(after):g}" if after else "—"]


def check_faces(records, page, is_gm):
    faces = Counter(face for one in only(records, "free_roll") if is_gm or not one["secret"] for face in one["faces"])
    for roll in only(records, "roll"):
        faces.update(roll["faces_thrown"] + roll.get("npcs", {}).get("faces_thrown", []))
    by_the_app, _typed = parts(page, "div", ' class="face-count"')
    assert list(map(int, re.findall(r"<span>(\d+)</span></li>", by_the_app))) == [faces[face] for face in range(1, 7)]


def check_memorial(tally, page):
    def people(record):
        return [record.get("who"), *record.get("members", ()), *record.get("hands", ())]

    def day(record):
        return date_format(datetime.fromisoformat(record["time"]))

    titles, graves = dict(Mission.objects.exclude(status="draft").values_list("number", "title")), []
    service = only(tally.log, "joined", "reinforcement", "mission_started", "roll", "death")
    for death in reversed(only(tally.log, "death")):
        served = [one for one in service if death["who"] in people(one)]
        graves.append(
            sentences(
                *(tally.label(death["who"]), last_words(tally, death)["epitaph"], titles.get(death["mission"])),
                counted(len({one["mission"] for one in served} - {None}), "mission,", "missions,"),
                counted(len(only(served, "roll")), "roll", "rolls"),
                f"({' – '.join(dict.fromkeys([day(served[0]), day(death)]))}) Death certificate",
            )
        )
    assert [words(one) for one in parts(page, "li", ' class="card grave"')] == graves

    def line(person):
        name = sentences(tally.label(person), person.status == "dead" and "†")
        return f"{name} › {line(person.heir)}" if person.heir else name

    heirs = [one.heir for one in tally.people]
    firsts = [one for one in tally.people if one.status == "dead" and one not in heirs]
    assert sorted(map(words, parts(page, "li", ' class="succession"'))) == sorted(map(line, firsts))


def check_the_archives(tally, game, client, is_gm):
    numbers = client.get(game.url("play:numbers")).text
    check_numbers(tally, tally.log, numbers)
    check_faces(tally.log, numbers, is_gm)
    check_memorial(tally, client.get(game.url("play:memorial")).text)
    for mission in Mission.objects.exclude(status="draft"):
        records = tally.of_mission(mission.number)
        check_debrief(tally, records, client.get(mission.get_absolute_url()).text, is_gm)
        check_numbers(tally, records, client.get(game.url("play:numbers"), {"mission": mission.pk}).text)


@pytest.mark.parametrize(("seed", "length"), [(0, 70), slow(1, 70), *(slow(seed, 280) for seed in range(2, 8))])
def test_every_sentence_and_figure_agrees_with_the_export(gm, game, seed, length):
    player = Client()
    player.post(game.campaign.invitation_path, {"name": "Pat"})

    def count():
        exports = (text_of(client.get(game.url("play:jsonl"))) for client in (gm, player))
        return Tally(*([json.loads(line) for line in export.splitlines()] for export in exports))

    for made, function in enumerate(play(game, Random(seed)), 1):
        if function in (missions.open_session, missions.start) and Session.objects.count() > 1:
            tally = count()
            check_recap(tally, gm.get(game.url("play:table")).text, is_gm=True)
            check_recap(tally, player.get(game.url("play:phone")).text, is_gm=False)
        if made % 35 == 0:
            check_the_archives(count(), game, *((gm, True) if made % 70 else (player, False)))
        if made == length:
            break
