import pytest

from campaigns.models import Campaign, Seat
from core.prepared import first, prepared


@pytest.fixture
def two(db):
    campaigns = [Campaign.objects.create(name=name) for name in ("One", "Two")]
    for campaign in campaigns:
        for name in ("Ana", "Bob", "100%s"):
            campaign.seats.create(name=name)
    return campaigns


def test_each_call_gets_the_rows_of_its_own_arguments(two, django_assert_num_queries):
    def named(campaign, name, ids):
        return campaign.seats.filter(name=name).exclude(pk__in=ids)

    bobs = tuple(Seat.objects.filter(name="Bob").values_list("pk", flat=True))
    for campaign in two:
        for name in ("Ana", "Bob", "100%s", "Nobody"):
            for ids in ((), bobs[:1], bobs[1:], bobs):
                expected = list(named(campaign, name, ids))
                with django_assert_num_queries(1):
                    found = prepared(named, campaign, name, ids)
                    assert all(seat.campaign is campaign for seat in found)
                assert [vars(seat) | {"_state": 0} for seat in found] == [
                    vars(seat) | {"_state": 0} for seat in expected
                ]


def test_one_function_can_serve_several_models(two):
    for row in (two[0], two[1].seats.first()):
        assert first(lambda one: type(one).objects.filter(pk=one.pk), row) == row


def test_a_query_that_can_find_nothing_is_not_sent(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert first(lambda ids: Seat.objects.filter(pk__in=ids), ()) is None


def test_what_would_be_frozen_at_the_first_call_is_refused(two):
    name = "Ana"
    with pytest.raises(TypeError, match="first value"):
        prepared(lambda: Seat.objects.filter(name=name))
    with pytest.raises(TypeError, match="changes or drops"):
        prepared(lambda pk: Seat.objects.filter(pk=pk + 1), 1)
    with pytest.raises(TypeError, match="cannot be the argument"):
        prepared(lambda is_removed: Seat.objects.filter(is_removed=is_removed), True)
    with pytest.raises(Campaign.DoesNotExist):
        prepared(lambda campaign: campaign.seats.filter(name=campaign.name), two[0])
