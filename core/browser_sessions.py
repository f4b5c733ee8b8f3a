"""Django's sessions, for a browser that holds more than a log-in: seats, a Têtrô deck, a game."""

from datetime import timedelta
from typing import Any

from django.contrib import auth
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from core.prepared import first

RENEWED_EVERY = timedelta(days=1)
_LOG_IN_KEYS = (auth.SESSION_KEY, auth.BACKEND_SESSION_KEY, auth.HASH_SESSION_KEY)


class SessionStore(db.SessionStore):  # The class's name salts stored sessions, so it must stay Django's.
    def flush(self) -> None:
        """Django calls this whenever a log-in ends. The rest moves to a new key, and the old cookie opens nothing."""
        kept = {key: value for key, value in self.items() if key not in _LOG_IN_KEYS}
        super().flush()
        self.update(kept)

    def _get_session_from_db(self) -> Any:
        """Django puts off the expiry only of a modified session, so one in use counts as modified once a day."""
        stored, now = first(lambda key: Session.objects.filter(pk=key), self.session_key or ""), timezone.now()
        if stored is None or stored.expire_date <= now:
            return super()._get_session_from_db()  # type: ignore[misc]
        if now + timedelta(seconds=self.get_session_cookie_age()) - stored.expire_date > RENEWED_EVERY:
            self.modified = True
        return stored
