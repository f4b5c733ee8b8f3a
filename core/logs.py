import logging
import re

_TOKEN = re.compile(
    r"(/webhooks/\d+/|/join/|/seat/|/screen/|/password/|/tetro/(?:[a-z]+/)?|invitation=|trash_(?=[\w-]{43}))[\w-]{16,}"
)


class WithoutTokens(logging.Formatter):
    """Invitations, seats and screens are addresses, and errors quote addresses. An API token may stray into one."""

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"\1…", super().format(record))
