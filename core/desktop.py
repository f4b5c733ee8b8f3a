"""The screen of the computer that runs the server."""

import contextlib
import threading
import webbrowser

WAIT_SECONDS = 3


def open_in_browser(address: str) -> None:
    """May do nothing, as on a machine with no screen: always tell the person another way too."""

    def launch() -> None:
        with contextlib.suppress(webbrowser.Error, OSError):
            webbrowser.open(address)

    # With some browsers the call returns only when they are closed.
    thread = threading.Thread(target=launch, name="browser", daemon=True)
    thread.start()
    thread.join(WAIT_SECONDS)
