import re
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordMixin, UserCreationForm
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from campaigns.models import User, campaign, seat
from campaigns.models.screen_code import DIGITS
from core.forms import Line


class SignUpForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Letters and digits, without spaces.")
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        name = str(self.cleaned_data["username"])
        if User.named(name).exists():
            raise self.instance.unique_error_message(User, ["username"])
        return name


class LogInForm(AuthenticationForm):
    def clean_username(self) -> str:
        typed = str(self.cleaned_data["username"])
        user = User.named(typed).first()
        return user.username if user else typed

    def get_invalid_login_error(self) -> ValidationError:
        return ValidationError(_("Wrong name or password."))


class NewPasswordForm(SetPasswordMixin, forms.Form):  # type: ignore[type-arg]
    account = forms.ModelChoiceField(
        User.objects.filter(is_demo=False).order_by("pk"), label=_("Your account"), widget=forms.RadioSelect
    )
    new_password1, new_password2 = SetPasswordMixin.create_password_fields(_("New password"), _("The same again"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.accounts = list(User.objects.filter(is_demo=False))
        self.initial["account"] = self.accounts[0] if len(self.accounts) == 1 else None
        self.fields["new_password1"].help_text = _("At least 8 characters.")
        self.fields["new_password2"].help_text = ""

    def clean(self) -> dict[str, Any] | None:
        self.validate_passwords("new_password1", "new_password2")
        if account := self.cleaned_data.get("account"):
            self.validate_password_for_user(account, "new_password2")
        return super().clean()


class CampaignForm(forms.Form):
    name = Line(label=_("Campaign name"), max_length=campaign.NAME_LENGTH)


class JoinForm(forms.Form):
    name = Line(label=_("Your name"), max_length=seat.NAME_LENGTH)


class ScreenCodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"), widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "autofocus": True})
    )

    def clean_code(self) -> str:
        digits = re.sub(r"[\s.-]", "", self.cleaned_data["code"])
        if not re.fullmatch(f"[0-9]{{{DIGITS}}}", digits):
            raise ValidationError(_("A code has %s digits.") % DIGITS)
        return digits
