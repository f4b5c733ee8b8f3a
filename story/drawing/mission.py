"""The mission that seven cards make. Its plot and its frames follow from the cards, and from nothing else."""

import random
from collections.abc import Iterator
from typing import Any

from django.utils import translation

from campaigns.words import CHARACTERISTICS, Difficulty, Primary
from story.drawing import tables
from story.drawing.cards import Cards
from story.drawing.tables import Table
from story.drawing.wording import Wording
from story.outline import Outline

PATRON_SCORE = 5
# With two minions they roll 6 dice at best, about what the squad has left by then.
OPPONENT_SCORE, OPPONENT_BEST, MINION_SCORE, MINIONS = 2, 4, 1, 2
OPPONENT_USES = 1
REWARD_PRICE = 20


class DrawnMission:
    def __init__(self, cards: Cards) -> None:
        self.cards, self.words = cards, tables.words()
        self.figures = {table: tables.figures()[table][key] for table, key in cards.items()}
        self.wording = Wording(self.words, cards)
        self.fill = self.wording.fill
        # By the patron alone, so that redrawing another card changes only its own words in the pitch.
        self.pitch = self.fill(random.Random(cards[Table.PATRON]).choice(self.words.frames["pitch"]))
        self.title = self.frame("title")
        self.programme = self.frame("programme")
        self.wording.slots |= {"pitch": self.pitch, "programme": self.programme, "encounter": self.frame("encounter")}

    def outline(self) -> Outline:
        fill, opponent, reward = self.fill, self.figures[Table.OPPONENT], self.figures[Table.REWARD]
        patron_sheet = {
            "name": fill("{Patron}"),
            "description": fill("{Patron.who}."),
            "notes": self.frame("patron_notes"),
            "emblem": self.figures[Table.PATRON]["emblem"],
            "scores": PATRON_SCORE,
        }
        opponent_sheet = {
            "name": fill("{Opponent}"),
            "description": fill("{Opponent.who}."),
            "notes": self.frame("opponent_notes"),
            "emblem": opponent["emblem"],
            "scores": dict.fromkeys(Primary.values, OPPONENT_SCORE) | {opponent["best"]: OPPONENT_BEST},
            "power": opponent["power"] | {"name": fill("{opponent.power}"), "uses": OPPONENT_USES},
        }
        minion_sheet = {
            "name": fill("{opponent.minion}"),
            "notes": self.frame("minion_notes"),
            "emblem": opponent["minion_emblem"],
            "scores": MINION_SCORE,
        }
        cast = [opponent_sheet["name"], {"npc": minion_sheet["name"], "number": MINIONS}]
        power = reward["power"] | {"text": fill("{reward.power}")}
        return Outline.model_validate(
            {
                "title": self.title,
                "objective": self.frame("objective"),
                "briefing": self.frame("briefing"),
                "notes": self.frame("notes"),
                "scenes": self._scenes(),
                "npcs": [patron_sheet, opponent_sheet, minion_sheet],
                "encounters": [{"name": fill("{encounter}"), "cast": cast}],
                "clocks": [
                    {"name": fill("{complication.clock}"), "segments": self.figures[Table.COMPLICATION]["segments"]}
                ],
                "loot": [{"name": fill("{reward}"), "weight": reward["weight"], "price": REWARD_PRICE, "power": power}],
            }
        )

    def chance(self, about: str) -> random.Random:
        return random.Random(" ".join([about, *(self.cards[table] for table in Table.values)]))

    def frame(self, *path: str) -> str:
        texts: Any = self.words.frames
        for step in path:
            texts = texts[step]
        return self.fill(self.chance(" ".join(path)).choice(texts))

    def _plot(self) -> list[list[str]]:
        """The parts of each scene."""
        return self.chance("plot").choice(tables.figures()["plots"])

    def scene_of(self, part: str) -> int:
        return next(at for at, parts in enumerate(self._plot()) if part in parts)

    def _scenes(self) -> list[dict[str, str]]:
        plot = self._plot()
        curve = iter(self.chance("curve").choice(tables.figures()["curves"]))
        for part in (part for scene in plot for part in scene):
            self.wording.slots |= self._rolls(part, curve)
        return [
            {"title": self.frame("titles", parts[0]), "text": "\n\n".join(self.frame("parts", one) for one in parts)}
            for parts in plot
        ]

    def _rolls(self, part: str, curve: Iterator[str]) -> dict[str, str]:
        """The slots that hold a part's rolls, each of which takes the next difficulty of the curve."""
        if part == Table.OBSTACLE:
            primaries = self.chance("ways").sample(Primary.values, len(Primary))
            return {"ways": "\n".join(f"- {self._mark(part, one, one, next(curve))}" for one in primaries)}
        if characteristic := self.figures.get(part, {}).get("roll"):
            return {f"{part}.roll": self._mark(part, "roll", characteristic, next(curve))}
        return {}

    def _mark(self, table: str, field: str, characteristic: str, difficulty: str) -> str:
        label = self.words.entries[table][self.cards[table]][field]
        with translation.override(self.words.language):
            challenge = f"{CHARACTERISTICS[characteristic]}, {Difficulty(difficulty).label}"
        return f"[[{label}{self.words.colon}{challenge}]]"
