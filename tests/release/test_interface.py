"""docs/interface.txt is a promise: lines and words are added to it, and never taken out."""

import doctest

from django.test import Client

from sessions.engine.declaration import MOVES
from sessions.rules import dice
from tests.release.interface import Required, offered
from tests.servers import ROOT


def listed():
    lines = (ROOT / "docs/interface.txt").read_text(encoding="utf-8").splitlines()
    return {subject: words.split() for subject, _colon, words in (line.partition(":") for line in lines)}


def promised():
    return {subject: words for subject, words in listed().items() if not subject.startswith("required by ")}


def newly_required():
    required = {
        f"required by {subject}": [word for word in words if isinstance(word, Required)]
        for subject, words in offered().items()
    }
    return missing({subject: words for subject, words in required.items() if words}, listed())


def missing(wanted, found):
    return [
        f"{subject}: {' '.join(word for word in words if word not in found.get(subject, []))}"
        for subject, words in wanted.items()
        if subject not in found or not set(words) <= set(found[subject])
    ]


def test_all_that_was_promised_is_still_there():
    assert missing(promised(), offered()) == []


def test_all_that_is_offered_is_listed():
    assert missing(offered(), promised()) == []


def test_nothing_is_required_that_a_caller_could_leave_out():
    """Only a new command, route or function may add a "required by" line. An existing one never grows."""
    assert newly_required() == []


def test_an_optional_field_or_argument_that_becomes_required_is_caught(monkeypatch):
    monkeypatch.setattr(MOVES["rest"].inputs.fields["dice"], "required", True)
    monkeypatch.setattr(dice.throw, "__defaults__", None)
    assert newly_required() == [
        "required by route /c/<slug>/moves/rest/: dice",
        "required by python sessions.rules.dice.throw(): 3.typed",
    ]


def test_each_command_flag_and_setting_is_documented():
    manual = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("commands.md", "tetro.md"))
    names = [*promised()["environment"]]
    for subject, flags in promised().items():
        if subject.startswith("command "):
            names += [subject.split()[1], *(flag for flag in flags if flag != "--output")]
    assert [name for name in names if name not in manual] == []


def test_the_examples_in_the_manual_run():
    assert doctest.testfile(str(ROOT / "docs/interface.md"), module_relative=False, encoding="utf-8") == (0, 4)


def test_a_move_answers_with_the_documented_statuses(gm, afield, phones):
    def note(client, **fields):
        return client.post("/c/thursdays/moves/note/", {"text": "Hi", "key": "a", **fields}).status_code

    assert [note(gm), note(gm), note(gm, text=""), note(Client()), note(phones[0])] == [303, 303, 422, 302, 404]
    assert afield.campaign.entries.filter(kind="note").count() == 1
