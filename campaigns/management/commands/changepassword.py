from typing import Any

from django.contrib.auth.management.commands import changepassword

from campaigns.commands import account_named
from core import commands


class Command(commands.Command, changepassword.Command):
    """Django's own, for a name in any case."""

    def handle(self, *args: Any, username: str | None, **options: Any) -> str | None:
        return super().handle(*args, username=username and account_named(username).username, **options)
