"""A second count, made from log.jsonl alone. It imports nothing from the app.

The export has names and no ids, so it plays the log again, undos included, to know who bore each name at the time.
"""

import functools
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

LIVING = ("reserve", "squad", "absent")


@dataclass(eq=False)
class Person:
    name: str
    status: str = "void"
    died_in: int | None = None
    heir: "Person | None" = None


class Tally:
    def __init__(self, records, players_records):
        """The players' export tells an NPC's wound, whose figures are null, from that of a character of its name."""
        self.people, self._befores = [], {}
        self._wounds = {one["sequence"] for one in players_records if one["kind"] == "health" and one["before"]}
        for record in records:
            self._follow(record)
        self.log = [one for one in records if not one["undone"] and one["kind"] != "undo"]

    def _follow(self, record):
        """Adds to the record the people whom it names."""
        kind, befores = record["kind"], self._befores.setdefault(record["sequence"], [])

        def change(person, **values):
            befores.extend((person, field, getattr(person, field)) for field in values)
            vars(person).update(values)
            return person

        def living(name):
            (found,) = (one for one in self.people if one.name == name and one.status in LIVING)
            return found

        statuses = {"joined": "squad", "reinforcement": "squad", "removed": "void", "death": "dead"}
        statuses["left"] = "retired" if record.get("for_good") else "absent"
        if "replaces" in record:
            waiting = (one for one in self.people if one.died_in == record["mission"] and not one.heir)
            (record["dead"],) = (one for one in waiting if one.name == record["replaces"])
        if kind == "undo":
            for person, field, value in [one for undone in record["undoes"] for one in self._befores[undone]]:
                setattr(person, field, value)
        elif kind == "prepared" and not record["npc"]:
            self.people += [change(Person(name), status="reserve") for name in record["names"]]
        elif kind == "edited":
            change(living(record["old_name"]), **({"name": record["name"]} if "name" in record["fields"] else {}))
        elif kind in statuses:
            record["who"] = change(living(record["name"]), status=statuses[kind])
            if kind == "death":
                change(record["who"], died_in=record["mission"])
            elif kind == "reinforcement":
                change(record["dead"], heir=record["who"])
        elif kind == "epitaph":
            (record["who"],) = (one for one in self.people if one.name == record["name"] and one.status == "dead")
        elif kind == "health" and record["sequence"] in self._wounds:
            record["who"] = living(record["name"])
        elif kind == "mission_started":
            record["members"] = [living(name) for name in record["squad"]]
        elif kind == "roll":
            faces, declared = iter(record["faces"]), [one["name"] for one in record["participants"]]
            record["hands"] = {
                living(one["name"]): [next(faces) for _die in range(one["dice"])]
                for one in record["participants"]
                if one["dice"]
            }
            record["idle"] = [living(name) for name in record["sat_out"] if name not in declared]

    def label(self, person):
        namesakes = [one for one in self.people if one.name == person.name and one.status not in ("reserve", "void")]
        return f"{person.name} ({namesakes.index(person) + 1})" if len(namesakes) > 1 else person.name

    def labels(self, people):
        return ", ".join(map(self.label, dict.fromkeys(people)))

    def of_mission(self, number):
        return [one for one in self.log if one["mission"] == number]


def only(records, *kinds):
    return [one for one in records if one["kind"] in kinds]


def newcomers(records):
    return [one["who"] for one in only(records, "reinforcement", "joined") if not one.get("back")]


def standing_refusals(records):
    answers = only(records, "answer")
    return [
        one
        for at, one in enumerate(answers)
        if not one["granted"] and all(later["dead"] is not one["dead"] for later in answers[at + 1 :])
    ]


def bowls(records):
    return [(one["pot_after"], one["cemetery_after"]) for one in records if "pot_after" in one]


@functools.cache
def _ways(dice):
    if not dice:
        return Counter({0: 1})
    return sum((Counter({total + face: n for total, n in _ways(dice - 1).items()}) for face in range(1, 7)), Counter())


def chance(roll):
    """Of success before any power, or None if neither side had a die."""
    ours, theirs = len(roll["faces"]), len(roll["npcs"]["faces"]) if "npcs" in roll else 0
    if "npcs" in roll and not (ours or theirs):
        return None
    against = _ways(theirs) if "npcs" in roll else {roll["threshold_thrown"]: 1}
    wins = sum(
        ways * other_ways
        for total, ways in _ways(ours).items()
        for other, other_ways in against.items()
        if total + roll["ties_succeed"] > other
    )
    return Fraction(wins, 6 ** (ours + theirs))
