"""Requests made from the API's description alone, valid or not. Each meets the same table, in the middle of a fight."""

import collections

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.api.support import Program
from tests.browser import stages

pytestmark = [pytest.mark.slow, pytest.mark.any_database]
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
SEEDED = settings(
    max_examples=4,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture
def application(db):
    """As Django's own test client does, it keeps the test's transaction open from one request to the next."""
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in ends:
        signal.connect(close_old_connections)


def try_out(operation, mode, campaign, secret, statuses):
    @SEEDED
    @given(operation.as_strategy(generation_mode=mode, path_parameters={"slug": campaign.slug}))
    def send(case):
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {secret}", "Accept-Encoding": "identity"})
            transaction.set_rollback(True)
        case.validate_response(response, checks=CHECKS)
        statuses[response.status_code] += 1

    send()


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_request_gets_a_500_or_an_answer_off_the_schema(application, mode):
    campaign, statuses = stages.handout(stages.fight(2), (80, 60), "A map").campaign, collections.Counter()
    secret = Program(campaign, is_gm=True).secret
    for found in schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application).get_all_operations():
        if not (operation := found.ok()).path.endswith("/events"):  # A stream has no end to wait for.
            try_out(operation, mode, campaign, secret, statuses)
    assert statuses[200 if mode is GenerationMode.POSITIVE else 422] > 50
    assert 429 not in statuses
