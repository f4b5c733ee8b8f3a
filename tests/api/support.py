"""A program's side of the API."""

import functools

import jsonschema_rs
from django.test import Client

from api.models import Token
from campaigns.access import Role, Viewer

READS = ["table", "characters", "stash", "missions", "archives", "log"]


class Program(Client):
    """Its addresses follow the campaign's."""

    def __init__(self, campaign, *, is_gm=False, maker=None):
        viewer = Viewer(campaign, Role.OWNER, user_id=maker.pk if maker else campaign.owner_id)
        self.secret, self.base = Token.issue(viewer, "Bot", is_gm=is_gm), f"/api/v1/campaigns/{campaign.slug}/"
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def ask(self, address, **query):
        return self.get(self.base + address, query)

    def read(self, address, **query):
        response = self.ask(address, **query)
        assert response.status_code == 200, response.text
        return response.json()

    def play(self, move, key=None, **body):
        headers = {"Idempotency-Key": key} if key else {}
        return self.post(f"{self.base}moves/{move}", body, content_type="application/json", headers=headers)

    def everything(self, campaign):
        """Each reading, with each id that it could take."""
        characters = [f"characters/{pk}" for pk in campaign.characters.values_list("pk", flat=True)]
        return {address: self.ask(address) for address in [*READS, *characters]}


def description():
    from api.v1.urls import api  # It takes a second to load.

    return api.get_openapi_schema()


@functools.cache
def _validator(name):
    return jsonschema_rs.validator_for({"$ref": f"#/components/schemas/{name}", **description()})


def check_against(name, value):
    _validator(name).validate(value)


def code_of(response):
    """Its status and its code, if it is a problem as described."""
    assert response["Content-Type"] == "application/problem+json"
    check_against("Problem", response.json())
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]
