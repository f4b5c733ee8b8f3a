"""Where each subject comes up in the story, and what is said of the people."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from core import prose, quoting
from review.chronicle.values import MEMBER, Article, Beat, Chapter, Place, Quotation, Sort, Subject
from story.models import Dossier

QUOTATIONS = 2

T = TypeVar("T")


def articles(subjects: Sequence[Subject], chapters: Sequence[Chapter]) -> tuple[Article, ...]:
    told = [pair for chapter in chapters for pair in chapter.placed()]
    met: dict[Subject, list[Place]] = defaultdict(list)
    for chapter in chapters:
        for member in chapter.squad:
            met[member].append(Place(chapter, None, chapter.anchor))
        for beat, place in chapter.placed():
            for subject in beat.subjects:
                met[subject].append(place)
    named = _mentions([one for one in subjects if one.kind in (MEMBER, Dossier.Kind.PERSON)], chapters)
    introduced = dict(reversed([*_introductions(told)]))

    def article(subject: Subject) -> Article:
        mentions = named[subject.name]
        introduction = None if subject.text else introduced.get(subject)
        said = [*mentions, *filter(None, [introduction])] if subject.kind == Dossier.Kind.PERSON else []
        references = _first_of_each([*met[subject], *(one.place for one in mentions)], lambda place: place.chapter)
        return Article(
            subject,
            places=_first_of_each(met[subject], lambda place: (place.chapter, place.section)),
            references=tuple(sorted(references, key=lambda place: place.chapter.number)),
            quotations=_first_of_each(_first_of_each(said, lambda one: one.words), lambda one: one.place)[:QUOTATIONS],
        )

    return tuple(map(article, subjects))


def _first_of_each(things: Iterable[T], key: Callable[[T], Hashable]) -> tuple[T, ...]:
    firsts: dict[Hashable, T] = {}
    for thing in things:
        firsts.setdefault(key(thing), thing)
    return tuple(firsts.values())


def _introductions(told: Sequence[tuple[Beat, Place]]) -> Iterator[tuple[Subject, Quotation]]:
    """Without a dossier, players know who an NPC is only from what was read as it was shown."""
    for (passage, place), (meeting, where) in pairwise(told):
        is_one = (passage.sort, meeting.sort) == (Sort.PASSAGE, Sort.MEETING) and place.section is where.section
        if is_one and not passage.secrecy:
            quotation = Quotation(quoting.opening(prose.as_line(passage.text.text)), place, is_an_introduction=True)
            yield from ((subject, quotation) for subject in meeting.subjects)


def _mentions(people: Sequence[Subject], chapters: Sequence[Chapter]) -> dict[str, list[Quotation]]:
    """By name."""
    names = {spelling: one.name for one in people for spelling in quoting.spellings(one.name)}
    names |= {one.name: one.name for one in people}
    found: dict[str, list[Quotation]] = defaultdict(list)
    pattern = quoting.any_of(list(names))
    for text, place in _public_prose(chapters) if names else ():
        for words in map(prose.as_line, text.split("\n\n")):
            for name in _first_of_each(pattern.finditer(words), lambda one: one[0]):
                found[names[name[0]]].append(Quotation(quoting.around(words, name.start()), place))
    return found


def _public_prose(chapters: Sequence[Chapter]) -> Iterator[tuple[str, Place]]:
    for chapter in chapters:
        yield f"{chapter.briefing}\n\n{chapter.objective}", Place(chapter, None, chapter.anchor)
        for beat, place in chapter.placed():
            if beat.text and not beat.secrecy:
                yield beat.text.text, place
            elif beat.sort == Sort.HANDOUT and not beat.secrecy:
                (handout,) = beat.subjects
                # A thread's name is a sentence of the story. A person's would only quote their own entry.
                if handout.kind == Dossier.Kind.THREAD:
                    yield f"{handout.name} — {handout.text}", place
                elif handout.kind != Dossier.Kind.PERSON:
                    yield handout.text.text, place
