"""A browser without a page, and what a log must look like whatever happened to the server."""

import http.cookiejar
import json
import re
import secrets
import ssl
import time
import urllib.error
import urllib.parse
import urllib.request

THROW = {"characteristic": "physique", "difficulty": "easy", "allow_loners": 1}


class Visitor:
    def __init__(self, origin, certificate=None):
        self.origin, self.cookies = origin, http.cookiejar.CookieJar()
        secure = (
            [urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))] if certificate else []
        )
        handlers = [urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies), *secure]
        self.opener = urllib.request.build_opener(*handlers)

    def open(self, path, data=None, file=None):
        token = next((cookie.value for cookie in self.cookies if cookie.name == "csrftoken"), "")
        headers = {"X-CSRFToken": token, "Origin": self.origin, "X-Live": "true"}
        body = None if data is None else urllib.parse.urlencode(data).encode()
        if file:
            boundary = secrets.token_hex()
            headers["Content-Type"] = f"multipart/form-data; boundary={boundary}"
            head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="file"\r\n\r\n'
            body = head.encode() + file + f"\r\n--{boundary}--\r\n".encode()
        try:
            return self.opener.open(urllib.request.Request(self.origin + path, body, headers), timeout=60)
        except urllib.error.HTTPError as refusal:
            return refusal

    def ask(self, path, data=None, file=None):
        with self.open(path, data, file) as response:
            return response.status, response.read().decode()

    def log_in(self, account):
        self.ask("/accounts/login/")
        assert self.ask("/accounts/login/", {key: account[key] for key in ("username", "password")})[0] == 200
        return self

    def move(self, name, **data):
        return self.ask(f"/c/demo/moves/{name}/", {"key": secrets.token_hex(), **data})[0]

    def play_on(self, source):
        """One move on the Pot, chosen from the table as this visitor sees it. Returns the statuses."""
        status, page = self.ask("/c/demo/table/")
        if found := re.search(r'name="action" value="(\d+)"><input type="hidden" name="step" value="(\d+)"', page):
            return status, self.move("settle", action=found[1], step=found[2])
        name, data = source.choice([("throw", THROW), ("throw", THROW), ("rest", {}), ("move-dice", {"to_pot": 1})])
        return status, self.move(name, **data)


def read_until(stream, text):
    give_up = time.monotonic() + 60  # Keep-alives would hold off the socket's own timeout for ever.
    while text not in (line := stream.readline().decode()):
        assert line, "the stream ended"
        assert time.monotonic() < give_up, f"the stream never said {text}"


def demo(installation):
    return json.loads(installation.run("demo", "--rolls", "0", "--json").stdout)


def checked_log(installation):
    """No gap, each change of the bowls starts where the last ended, and no die is made or lost."""
    log = [json.loads(line) for line in installation.run("export_log", "demo").stdout.splitlines()]
    assert [entry["sequence"] for entry in log] == list(range(1, len(log) + 1))
    bowls = None
    for entry in log:
        if "pot_after" in entry:
            assert entry["kind"] == "mission_started" or (entry["pot_before"], entry["cemetery_before"]) == bowls
            bowls = entry["pot_after"], entry["cemetery_after"]
            assert sum(bowls) == 16
    installation.run("export_campaign", "demo", "-o", "state.json")
    mission = json.loads((installation.folder / "state.json").read_text(encoding="utf-8"))["missions"][-1]
    assert (mission["pot"], mission["cemetery"]) == bowls
    return log
