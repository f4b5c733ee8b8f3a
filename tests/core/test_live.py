import asyncio
import re
from typing import NamedTuple

import pytest
from django.db import transaction

from core import live, presence, regions, relay
from core.templatetags.ui import markdown


@pytest.fixture
def hub(transactional_db, monkeypatch):
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(live, "FIRST_PING_SECONDS", live.PING_SECONDS)
    return live.Hub()


async def read(stream):
    return await anext(stream) + await anext(stream)


def test_a_listener_that_does_not_read_holds_only_the_latest_page(hub):
    state = {"page": "first"}

    def render(tickets):
        return ((ticket, {"main": state["page"].encode(), "head": b"same"}) for ticket in tickets)

    async def scene():
        slow, quick = hub.listen("topic", "me", render), hub.listen("topic", "me", render)
        await read(slow), await read(quick)
        for page in ("second", "third\nline"):
            state["page"] = page
            hub.wake("topic")
            last = await read(quick)
        assert await read(slow) == last
        assert last.endswith(b"data: <!--region main-->third\ndata: line\n\n")
        await slow.aclose(), await quick.aclose()
        assert hub.streams == 0

    asyncio.run(scene())


def test_a_topic_keeps_the_regions_of_its_last_two_pushes_whatever_other_topics_render(hub):
    shown = {}

    def render(tickets):
        regions._render.cache_clear()  # As a crowd of other tables would.
        return [
            (one, regions.render(regions.region("main", "core/group.html", children=shown[one]))) for one in tickets
        ]

    async def is_rendered(stream, text):
        shown["me"] = text
        hub.wake("topic")
        assert (await read(stream)).endswith((f"{text}\n\n".encode(), b"data: \n\n"))
        return regions._render.cache_info().misses > 0

    async def scene():
        stream = hub.listen("topic", "me", render)
        assert [await is_rendered(stream, text) for text in "aabacda"] == [True, False, True, False, True, True, True]
        for newcomer in "xyz":  # A page for one newcomer says nothing of what the others need.
            shown[newcomer] = newcomer
            await read(other := hub.listen("topic", newcomer, render))
            await other.aclose()
        assert not await is_rendered(stream, "a")

    asyncio.run(scene())


def test_a_failed_rendering_is_tried_again_and_a_lost_right_ends_the_stream(hub):
    outcomes = [RuntimeError(), [("me", {"main": b"page"})], []]

    def render(tickets):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    async def scene():
        stream = hub.listen("topic", "me", render)
        assert b"-->page" in await read(stream)
        hub.wake()
        assert b"".join([piece async for piece in stream]) == live.BYE

    asyncio.run(scene())


def test_a_stream_pings_early_once_so_that_its_page_can_tell_that_it_flows(hub, monkeypatch):
    monkeypatch.setattr(live, "FIRST_PING_SECONDS", 0.01)

    async def scene():
        stream = hub.listen("topic", "me", lambda tickets: [("me", {"main": b"page"})])
        assert live.PING in [await read(stream), await read(stream)]
        third = asyncio.create_task(read(stream))
        await asyncio.sleep(0.05)
        hub.wake()
        assert await third != live.PING

    asyncio.run(scene())


def test_a_poll_waits_for_a_change_and_gets_a_patch_only_on_a_page_that_was_sent_to_it(hub):
    state = {"main": b"first", "head": b"same"}

    async def poll(ticket, held):
        messages = hub.poll("topic", ticket, lambda tickets: [(one, dict(state)) for one in tickets if state], held)
        return b"".join([message async for message in messages]).decode()

    async def scene():
        held = re.search(r"digest (\w+)", await poll("me", ""))[1]
        waiting = asyncio.create_task(poll("me", held))
        await asyncio.sleep(0.05)
        assert not waiting.done()
        state["main"] = b"second"
        assert "same" in await poll("somebody else", held)
        hub.wake("topic")
        assert "second" in await waiting
        assert "same" not in await waiting
        assert "second" in await poll("me", held), "the answer was lost, and is asked for again"
        state.clear()
        assert await poll("me", held) == live.BYE.decode()
        assert hub.streams == 0

    asyncio.run(scene())


class Ticket(NamedTuple):
    who: str


def test_somebody_is_connected_while_any_process_names_them_and_a_little_longer(hub):
    now = [0]
    register = presence.Register(hub, lambda: now[0])

    async def after(seconds):
        now[0] += seconds
        await register.refresh()
        return register.connected("topic")

    async def scene():
        stream = hub.listen("topic", Ticket("ana"), lambda tickets: [(one, {"main": b""}) for one in tickets])
        await read(stream)
        register.note("bob topic\ncid another")
        assert await after(0) == {"ana", "bob"}
        assert await after(presence.GONE_AFTER_SECONDS + 1) == {"ana"}
        await stream.aclose()
        assert await after(1) == {"ana"}
        assert await after(presence.GONE_AFTER_SECONDS) == set()

    asyncio.run(scene())


def test_coming_and_going_reads_nothing_and_reaches_only_the_pages_that_show_it(hub):
    now, readings = [0], []
    register = presence.Register(hub, lambda: now[0])

    def render(tickets):
        readings.append(tickets)
        stale = regions.render(presence.lamp("ana", frozenset()))
        return [(ticket, {"main": b""} | (stale if ticket == "gm" else {})) for ticket in tickets]

    async def scene():
        gm, phone = hub.listen("topic", "gm", render), hub.listen("topic", "phone", render)
        await read(gm), await read(phone)
        readings.clear()
        for_the_phone = asyncio.create_task(read(phone))
        register.note("ana topic")
        await register.refresh()
        assert b'"lamp on"' in await read(gm)
        assert not readings
        assert not for_the_phone.done()
        hub.wake("topic")
        assert b"lamp" not in await read(gm), "a page that was made before she came put her lamp out"
        now[0] += presence.GONE_AFTER_SECONDS + 1
        await register.refresh()
        assert b'"lamp"' in await read(gm)
        assert len(readings) == 1

    asyncio.run(scene())


@pytest.mark.skipif(relay.is_in_use(), reason="PostgreSQL itself holds a notice back")
def test_only_a_commit_is_published(transactional_db, monkeypatch):
    woken = []
    monkeypatch.setattr(live.hub, "wake", woken.append)
    for name, rollback in [("lost", True), ("kept", False)]:
        with transaction.atomic():
            live.publish(name)
            assert woken == []
            transaction.set_rollback(rollback)
    assert woken == ["kept"]


def test_markdown_is_formatted_but_runs_and_fetches_nothing():
    html = markdown("**Bold** <script>x</script> ![a](http://example.com/a.png) [b](javascript:x)")
    assert "<strong>Bold</strong>" in html
    assert not any(danger in html for danger in ("<script", "<img", 'href="javascript'))
