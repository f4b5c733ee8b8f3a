import asyncio

import pytest
from django.db import transaction

from core import live, relay
from core.templatetags.ui import markdown


@pytest.fixture
def hub(transactional_db, monkeypatch):
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.01)
    return live.Hub()


async def read(stream):
    return await anext(stream) + await anext(stream)


def test_a_listener_that_does_not_read_holds_only_the_latest_page(hub):
    state = {"page": "first"}

    def render(tickets):
        return ((ticket, {"main": state["page"], "head": "same"}) for ticket in tickets)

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


def test_a_failed_rendering_is_tried_again_and_a_lost_right_ends_the_stream(hub):
    outcomes = [RuntimeError(), [("me", {"main": "page"})], []]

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
