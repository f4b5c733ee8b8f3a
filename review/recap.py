"""“Previously…”: the last session in a few lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from review.replay import pools
from review.story import facts_of
from sessions.engine.lines import LogLine
from sessions.moves.deaths import Answered, Arrived, Died
from sessions.moves.notes import Note
from sessions.moves.roster import Joined
from sessions.rules.pool import Pool


@dataclass(frozen=True)
class Recap:
    fallen: tuple[str, ...]
    newcomers: tuple[str, ...]
    refusals: tuple[Answered, ...]
    last_note: LogLine | None
    pool: Pool | None
    starred: tuple[LogLine, ...]


def recap(story: Sequence[LogLine]) -> Recap:
    return Recap(
        fallen=tuple(death.name.name for death in facts_of(story, Died)),
        newcomers=tuple(line.facts.name.name for line in story if isinstance(line.facts, Arrived | Joined)),
        refusals=tuple(answer for answer in facts_of(story, Answered) if not answer.granted),
        last_note=next((line for line in reversed(story) if isinstance(line.facts, Note)), None),
        pool=pools(story)[-1] if story else None,
        starred=tuple(line for line in story if line.star),
    )
