import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from core.forms import Line
from tetro.cards import BONUS_COUNT, HOME, HUMAN_COUNT, Effect
from tetro.models import PLAYER_NAME_LENGTH
from tetro.rules import FULL_TROLLITUDE, HAND_SIZE, Recovery, Verdict

_LARGEST_ID = 2**31 - 1


class Faces(forms.CharField):
    def clean(self, value: Any) -> list[int]:
        digits = re.sub(r"[\s,;+]", "", self.to_python(value) or "")
        if not re.fullmatch("[1-6]{0,2}", digits):
            raise ValidationError(_("Type the face that came up, from 1 to 6."))
        return [int(digit) for digit in digits]


class StartForm(forms.Form):
    name = Line(label=_("Your name"), max_length=PLAYER_NAME_LENGTH, required=False)
    recovery = forms.ChoiceField(label=_("Variants"), choices=[(one.value, one.value) for one in Recovery])
    gentle = forms.BooleanField(required=False)
    own_deck = forms.BooleanField(required=False)


class TurnForm(forms.Form):
    expected = forms.IntegerField(label=_("Move"))


class RollForm(TurnForm):
    faces = Faces(label=_("Real dice"), required=False)


class AttackForm(RollForm):
    human = forms.IntegerField(label=_("Human"), min_value=0, max_value=HUMAN_COUNT - 1)
    bonus = forms.IntegerField(label=_("Bonus"), min_value=0, max_value=BONUS_COUNT - 1, required=False)


class PickForm(TurnForm):
    bonus = forms.IntegerField(label=_("Bonus"), min_value=0, max_value=BONUS_COUNT - 1)


class TellForm(TurnForm):
    verdict = forms.TypedChoiceField(
        label=_("What happened?"), choices=[(one.value, one.value) for one in Verdict], coerce=Verdict
    )
    trollitude = forms.IntegerField(
        label=_("Trollitude gained"), min_value=0, max_value=FULL_TROLLITUDE, required=False
    )
    dice = forms.IntegerField(label=_("Dice gained"), min_value=0, max_value=HAND_SIZE, required=False)


class JoinForm(forms.Form):
    name = Line(label=_("Your name"), max_length=PLAYER_NAME_LENGTH)


class PlayerForm(forms.Form):
    player = forms.IntegerField(label=_("Player"), min_value=1, max_value=_LARGEST_ID)


def typed_deck(fields: QueryDict) -> dict[str, Any]:
    """The deck form in the shape of a deck file, which checks it. It is also what the form shows again."""

    def card(prefix: str, *names: str) -> dict[str, Any]:
        return {name: fields.get(f"{prefix}-{name}", "") for name in ("name", *names)}

    def faces(prefix: str) -> dict[str, Any]:
        return {"faces": fields.getlist(f"{prefix}-faces")}

    def bonus(prefix: str) -> dict[str, Any]:
        # The form hides the fields of other effects, but still sends them.
        needs = {Effect.MORE_FACES: faces(prefix), Effect.ADD: {"amount": fields.get(f"{prefix}-amount") or 0}}
        typed = card(prefix, "effect", "text")
        return typed | needs.get(typed["effect"], {})

    return {
        "name": fields.get("name", ""),
        "places": [card(f"place{at}", "humans") for at in range(HOME)],
        "home": card("home", "humans"),
        "humans": [card(f"human{at}") | faces(f"human{at}") for at in range(HUMAN_COUNT)],
        "bonuses": [bonus(f"bonus{at}") for at in range(BONUS_COUNT)],
    }
