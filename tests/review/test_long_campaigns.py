"""Pages that would otherwise read the whole of a campaign."""

from core import http
from review import counting
from sessions.moves import deaths, notes, undo


def figures(client, game, **query):
    found = client.get(game.url("play:numbers"), query).context["numbers"]
    return found.overall, found.luck_tables, found.attendance, found.pot_life, found.generated, found.typed


def test_the_numbers_are_the_same_with_the_older_part_kept(gm, phones, afield, squad, monkeypatch):
    def check():
        for client, query in ((gm, {}), (phones[0], {}), (gm, {"mission": afield.mission.pk})):
            monkeypatch.setattr(counting, "STRETCH", 10**6)
            whole = figures(client, afield, **query)
            monkeypatch.setattr(counting, "STRETCH", 2)
            assert [figures(client, afield, **query) for _twice in range(2)] == [whole, whole]
        return whole

    afield.roll(squad[0], faces="661")
    secret = afield.do(notes.free_roll, dice=3, secret=True)
    afield.roll(squad[1], faces="345")
    before = check()
    assert figures(phones[0], afield) != before
    type(squad[0]).objects.filter(pk=squad[0].pk).update(name="Zoé")
    assert "Zoé" in [name for name, *_counts in check()[2]]
    # One of two undos in a row leaves the older part's end where it was.
    for entry in (secret, afield.campaign.entries.filter(kind="roll").last()):
        afield.do(undo.undo, entry=entry)
        earlier, before = before, check()
        assert before != earlier


def test_long_lists_give_their_latest_and_a_way_to_the_rest(gm, afield, squad, monkeypatch):
    monkeypatch.setattr(http, "LATEST_SHOWN", 2)
    for one in squad[:3]:
        afield.do(deaths.die, character=one)
    for page, listed in (("play:memorial", "graves"), ("play:files", "archives")):
        latest, whole = gm.get(afield.url(page)), gm.get(afield.url(page), {"all": ""})
        assert latest.context[listed] == whole.context[listed][:2]
        assert len(whole.context[listed]) == 3
        assert "Show the 1 older one" in latest.text
        assert "older one" not in whole.text
