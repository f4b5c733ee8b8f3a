"""What all moves share."""

import re
from datetime import UTC, datetime

import polib
import pytest

from campaigns.access import Role, Viewer
from characters.models import Character
from core.columns import columns_of
from core.errors import Refusal
from sessions.engine import search
from sessions.engine.declaration import execute
from sessions.engine.facts import KINDS
from sessions.models import Entry, Kind, Session
from sessions.moves import health, notes, npcs
from tests.servers import ROOT
from tests.support import fresh, text_of
from transfer import campaign_file, campaign_schema


def test_each_refusal_has_a_code(afield, campaign, phones, squad):
    gm, player = Viewer(campaign, Role.OWNER), Viewer(campaign, Role.PLAYER, phones[0].seat)
    orders = {"mission": afield.mission.pk, "title": "Cheese"}
    attempts = {
        "invalid": (gm, "note", {}),
        "forbidden": (player, "use", {"holder": squad[1].token}),
        "rule": (gm, "rest", {}),
        "stale": (gm, "no-dice", {}),
        "unchanged": (gm, "edit-mission", orders),
        "conflict": (gm, "edit-mission", orders | {"title": "Brie", "seen": {"title": "Gouda"}}),
    }
    for code, attempt in attempts.items():
        with pytest.raises(Refusal) as refusal:
            execute(*attempt)
        assert refusal.value.code == code


@pytest.mark.parametrize(("role", "move"), [(Role.PLAYER, "note"), (Role.SCREEN, "recruit-own")])
def test_execute_checks_the_right_whoever_calls_it(campaign, phones, role, move):
    viewer = Viewer(campaign, role, phones[0].seat if role == Role.PLAYER else None)
    with pytest.raises(Refusal, match="Only the GM"):
        execute(viewer, move, {"text": "Hi"})


def test_nothing_writes_around_execute():
    source = [path for path in ROOT.glob("[!.]*/**/*.py") if path.relative_to(ROOT).parts[0] != "tests"]
    callers = [path.name for path in source if re.search(r"\bMove(\.begin)?\(", path.read_text(encoding="utf-8"))]
    assert [name for name in callers if name != "play.py"] == ["declaration.py"]  # Têtrô has a Move of its own.


def test_an_entry_records_who_made_the_move_for_the_gms_eyes(gm, afield, owner, phones, squad):
    gm.post(afield.url("play:note"), {"text": "Hi"})
    phones[0].post(afield.url("play:use"), {"holder": squad[0].token})
    assert list(Entry.objects.values_list("by_user", "by_seat"))[1:] == [(owner.pk, None), (None, phones[0].seat.pk)]
    assert "by Seat Ana" in gm.get(afield.url("play:log")).text
    assert "by owner" not in phones[0].get(afield.url("play:log")).text


def test_each_released_kind_has_its_class():
    assert set(Kind.values) <= set(KINDS)


def test_a_change_of_date_is_recorded_exported_and_undone(afield, owner):
    session, later = Session.objects.get(), datetime(2030, 1, 1, 20, 30, 0, 123456, tzinfo=UTC)

    def postpone(move):
        move.change(move.fetch(session), opened_at=later)
        return move.log(notes.Note(text="Postponed"))

    afield.do(postpone)
    assert fresh(session).opened_at == later
    assert campaign_file.import_campaign(campaign_file.export(afield.campaign).encode(), owner).entries.count() == 2
    afield.undo()
    assert fresh(session).opened_at == session.opened_at


def test_records_use_a_renamed_columns_former_name(afield, squad, monkeypatch, request):
    monkeypatch.setattr(Character, "former_names", {"physical_health": "hit_points"}, raising=False)
    for cache in (columns_of, campaign_schema.columns):
        cache.cache_clear()
        request.addfinalizer(cache.cache_clear)
    wound = afield.do(health.adjust, character=squad[0], track="physical", points=-1)
    assert wound.changes == [["characters.character", squad[0].pk, "hit_points", 4, 3]]
    afield.undo()
    assert fresh(squad[0]).physical_health == 4


def test_a_copy_of_an_npc_takes_or_leaves_each_column_on_purpose():
    """If this fails, add the new column to COPIED or NOT_COPIED."""
    assert sorted(npcs.COPIED + npcs.NOT_COPIED) == sorted(field.attname for field in Character._meta.concrete_fields)


def test_old_entries_can_be_searched_in_a_language_added_later(gm, afield, squad, settings, tmp_path):
    afield.kill(squad[0])
    catalogue = polib.POFile()
    catalogue.metadata["Content-Type"] = "text/plain; charset=utf-8"
    catalogue.append(polib.POEntry(msgid="%(name)s dies.", msgstr="%(name)s stirbt."))
    (folder := tmp_path / "de/LC_MESSAGES").mkdir(parents=True)
    catalogue.save_as_mofile(folder / "django.mo")
    settings.LOCALE_PATHS = [*settings.LOCALE_PATHS, tmp_path]
    settings.LANGUAGES = [*settings.LANGUAGES, ("de", "Deutsch")]
    assert text_of(gm.get(afield.url("play:jsonl"), {"q": "stirbt"})) == ""
    search.refresh("default")  # As `migrate` does, which every command runs first.
    assert '"kind": "death"' in text_of(gm.get(afield.url("play:jsonl"), {"q": "stirbt"}))
