"""The chronicle as a book to print."""

import re
from functools import cache, partial

from characters.models import Portrait
from core import long_print, pdf
from core.text import fold
from review.chronicle.values import MEMBER, Chronicle, Image
from story import booklet
from story.models import Dossier

ON_THE_COVER = 12
_ARTICLE = re.compile(r"^\W*(?:(?:the|le|la|les) |l')?\W*")
# For guessing the number of pages: the characters that fill one, and as many as a picture or any beat takes.
PAGE, PICTURE, BEAT = 3600, 1700, 190


def document(chronicle: Chronicle, paper: str) -> long_print.Book:
    subjects = [article.subject for article in chronicle.articles]
    images = {image for one in subjects for image in (one.face, one.picture) if image and image.url}
    share = booklet.PICTURES_SIZE // max(1, sum(bool(image.picture_id) for image in images))
    sources = {image: partial(pdf.picture, image.url, cache(partial(_data_url, image, share))) for image in images}
    people = sorted(chronicle.of_kind(MEMBER, Dossier.Kind.PERSON), key=lambda one: _order(one.subject.name))
    context = {
        "paper": paper,
        "chronicle": chronicle,
        "sources": sources,
        # The living come first, if there is no room for all.
        "cover": sorted((one.subject for one in chronicle.members), key=lambda one: one.is_dead)[:ON_THE_COVER],
        "exhibits": chronicle.of_kind(Dossier.Kind.PLACE, Dossier.Kind.CLUE),
        "printed": chronicle.handouts(),
        "index": [(_order(one.subject.name)[:1].upper(), one) for one in people],
    }
    return long_print.Book("review/chronicle/book.html", context, "css/chronicle-book.css", pages=_pages(chronicle))


def _data_url(image: Image, most: int) -> str:
    if image.picture_id:
        return booklet.data_url(image.picture_id, most)
    return Portrait.objects.get(pk=image.portrait_id or 0).data_url


def _order(name: str) -> str:
    """« Le comte » is under C."""
    return _ARTICLE.sub("", fold(name)) or name


def _pages(chronicle: Chronicle) -> int:
    beats = [beat for chapter in chronicle.chapters for beat, _place in chapter.placed()]
    subjects = [article.subject for article in chronicle.articles]
    filled = sum(BEAT + len(beat.text) for beat in beats)
    filled += sum(2 * BEAT + len(one.text) + (PICTURE if one.picture else 0) for one in subjects)
    return 6 + 2 * len(chronicle.chapters) + filled // PAGE
