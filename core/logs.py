import logging
import re


class WithoutTokens(logging.Formatter):
    """Invitations, seats and screens are addresses, and errors quote addresses."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(
            r"(/join/|/seat/|/screen/|/tetro/(?:[a-z]+/)?|invitation=)[\w-]{16,}", r"\1…", super().format(record)
        )
