"""The texts by which entries are searched. They are made from the translations, and again when those change.

A text has a line for each of the settings' languages.
"""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Lookup, Q, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import translation

from campaigns.access import Viewer
from campaigns.models import Campaign
from core import catalogues
from core.search import Words, searchable
from sessions.engine.facts import Facts
from sessions.models import Entry
from sessions.models.log import EntryQuerySet, Lexicon

BATCH = 500
# How many entries share a `Lexicon`.
VOLUME = 500


class _Like(Lookup):  # type: ignore[type-arg]
    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        (text, before), (pattern, after) = compiler.compile(self.lhs), compiler.compile(self.rhs)
        return f"{text} LIKE {pattern} ESCAPE '\\'", (*before, *after)


def matching(
    viewer: Viewer, entries: EntryQuerySet, words: Words, language: str = "", known: Mapping[int, bool] | None = None
) -> EntryQuerySet:
    """Those that have the words, as this viewer reads them: in that language or, with none, in any.

    `known` has the answer already for some entries, by their numbers.
    """
    if not words:
        return entries
    text: Any = F("search_text")
    if not viewer.is_gm:  # A hit would confirm a guess at a figure that is hidden, or at words that were withdrawn.
        text = Coalesce(NullIf("players_search_text", Value("")), text, output_field=TextField())
        entries = entries.filter(reversal__isnull=True)
    lexicons = Lexicon.objects.filter(campaign=viewer.campaign, is_for_gm=viewer.is_gm)
    skipped = Q(volume__in=lexicons.exclude(*(Q(words__contains=word) for word in words.each)).values("volume"))
    has_words = Q(*(_Like(text, Value(_pattern(word, language))) for word in words.each))
    known = known or {}
    is_found = Q(sequence__in=[number for number, has_them in known.items() if has_them])
    # The first condition needs only the entry's number, so SQLite tries it without reading the entry.
    return entries.alias(volume=(F("sequence") - 1) / VOLUME).filter(
        ~skipped | is_found, (has_words & ~Q(sequence__in=list(known))) | is_found
    )


def _pattern(word: str, language: str) -> str:
    anywhere = f"%{connection.ops.prep_for_like_query(word)}%"
    return (
        "\n".join(anywhere if code == language else "%" for code, _name in settings.LANGUAGES) if language else anywhere
    )


def index(entry: Entry, facts: Facts) -> None:
    entry.search_text = _text(facts)
    seen = facts.for_players()
    entry.players_search_text = "" if seen == facts else _text(seen)


def wording(facts: Facts) -> list[str]:
    """All that it is found by, in the reader's language: its sentence, then what that leaves out."""
    sentence = facts.sentence
    said = _tidy(sentence)
    return [sentence, *(one for one in dict.fromkeys(facts.keywords) if _tidy(one) not in said)]


def _tidy(text: str) -> str:
    return " ".join(searchable(text).split())


def _text(facts: Facts) -> str:
    lines = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            lines.append(_tidy(" ".join(wording(facts))))
    return "\n".join(lines)


def add_lexicons(campaign: Campaign) -> None:
    """For each full volume that has none yet. Entries are never edited, so a lexicon stays true."""
    database = campaign._state.db
    entries = Entry.objects.using(database).filter(campaign=campaign)
    lexicons = Lexicon.objects.using(database).filter(campaign=campaign)
    full = (entries.values_list("sequence", flat=True).last() or 0) // VOLUME
    columns = "search_text", "players_search_text", "secret", "confided_to"
    for volume in sorted(set(range(full)) - set(lexicons.values_list("volume", flat=True))):
        rows = entries.filter(sequence__gt=volume * VOLUME, sequence__lte=(volume + 1) * VOLUME)
        words: dict[bool, set[str]] = {True: set(), False: set()}
        for text, players_text, secret, confided_to in rows.values_list(*columns):
            words[True].update(text.split())
            if confided_to or not secret:
                words[False].update((players_text or text).split())
        lexicons.bulk_create(
            Lexicon(campaign=campaign, volume=volume, is_for_gm=is_for_gm, words=" ".join(sorted(found)))
            for is_for_gm, found in words.items()
        )


def refresh(database: str) -> None:
    """Indexes again the campaigns that were indexed with other languages or translations."""
    version = catalogues.fingerprint()
    for campaign in Campaign.objects.using(database).exclude(search_version=version):
        Lexicon.objects.using(database).filter(campaign=campaign).delete()
        entries, last = Entry.objects.using(database).filter(campaign=campaign), 0
        while batch := list(entries.filter(sequence__gt=last).defer("changes", "reads", "writes")[:BATCH]):
            with transaction.atomic(database):
                for entry in batch:
                    before = entry.search_text, entry.players_search_text
                    index(entry, Facts.of(entry))
                    if (entry.search_text, entry.players_search_text) != before:
                        entries.filter(pk=entry.pk).update(
                            search_text=entry.search_text, players_search_text=entry.players_search_text
                        )
            last = batch[-1].sequence
        add_lexicons(campaign)
        Campaign.objects.using(database).filter(pk=campaign.pk).update(search_version=version)
