"""The texts by which entries are searched. They are made from the translations, and again when those change."""

from django.conf import settings
from django.db import transaction
from django.utils import translation

from campaigns.models import Campaign
from core import catalogues
from core.text import fold
from sessions.engine.facts import Facts
from sessions.models import Entry

BATCH = 500


def index(entry: Entry, facts: Facts) -> None:
    entry.search_text = _text(facts)
    seen = facts.for_players()
    entry.players_search_text = "" if seen == facts else _text(seen)


def _text(facts: Facts) -> str:
    parts = [*facts.keywords]
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            parts.append(facts.sentence)
    return fold(" ".join(dict.fromkeys(parts)))


def refresh(database: str) -> None:
    """Indexes again the campaigns that were indexed with other languages or translations."""
    version = catalogues.fingerprint()
    for campaign in Campaign.objects.using(database).exclude(search_version=version):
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
        Campaign.objects.using(database).filter(pk=campaign.pk).update(search_version=version)
