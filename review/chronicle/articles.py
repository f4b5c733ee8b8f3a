"""Where each subject comes up in the story, and what is said of the people."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from django.utils.text import Truncator

from core import prose
from review.chronicle.values import MEMBER, Article, Beat, Chapter, Place, Quotation, Sort, Subject
from story.models import Dossier

QUOTATIONS, QUOTATION_LENGTH = 2, 200
_SENTENCE_END = re.compile(r"[.!?…](?:\s?[»”])?\s+(?![»”a-zà-ÿ])")
# French punctuation, which must not begin or end a line.
_UNBREAKABLE = re.compile(r"(?<=«) | (?=[»:;!?])")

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
        said = [*mentions, *filter(None, [introduced.get(subject)])] if subject.kind == Dossier.Kind.PERSON else []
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
    """Players know an NPC by its name and face alone. What was read as it was shown is what told them who it is."""
    for (passage, place), (meeting, where) in pairwise(told):
        is_one = (passage.sort, meeting.sort) == (Sort.PASSAGE, Sort.MEETING) and place.section is where.section
        if is_one and not passage.secrecy:
            quotation = Quotation(_opening(prose.as_line(passage.text.text)), place, is_an_introduction=True)
            yield from ((subject, quotation) for subject in meeting.subjects)


def _mentions(people: Sequence[Subject], chapters: Sequence[Chapter]) -> dict[str, list[Quotation]]:
    """By name. Case counts, or a Guard would be named by « on guard », but « Le comte » is also « le comte »."""
    names = {one.name[:1].lower() + one.name[1:]: one.name for one in people if re.search("[ ’']", one.name)}
    names |= {one.name: one.name for one in people}
    found: dict[str, list[Quotation]] = defaultdict(list)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?!\w)")
    for text, place in _public_prose(chapters) if names else ():
        for words in map(prose.as_line, text.split("\n\n")):
            for name in _first_of_each(pattern.finditer(words), lambda one: one[0]):
                found[names[name[0]]].append(Quotation(_opening(_leading_to(words, name.start())), place))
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


def _leading_to(words: str, at: int) -> str:
    """From the start of the sentence, or from a few words before if that is far."""
    start = max((end.end() for end in _SENTENCE_END.finditer(words, 0, at + 1)), default=0)
    return (
        words[start:] if at - start <= QUOTATION_LENGTH // 2 else "… " + words[words.find(" ", at - 50, at) + 1 or at :]
    )


def _opening(words: str) -> str:
    """As many whole sentences as fit."""
    if len(words) > QUOTATION_LENGTH:
        ends = [end.end() for end in _SENTENCE_END.finditer(words) if end.end() <= QUOTATION_LENGTH]
        words = words[: ends[-1]].strip() if ends else Truncator(words).chars(QUOTATION_LENGTH)
    return _UNBREAKABLE.sub("\xa0", words)
