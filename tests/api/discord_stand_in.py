"""A stand-in for one Discord webhook, on loopback, written from Discord's pages on webhooks and rate limits.

with Discord() as discord:
    site.run("webhook", "demo", discord.address)
    discord.script += [fail(502), limit(0.5)]  # what the next requests meet
    discord.wait_until(lambda: len(discord.texts) == 2)

The fixture `discord` gives one. It needs no Django. A test with no server also needs `discord_turns`.
"""

import contextlib
import email.policy
import itertools
import json
import math
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "stand-in_" + "t0k3n" * 12
_PATH = re.compile(r"/api/webhooks/42/(?P<token>[\w-]+)(?:/messages/(?P<id>\d+))?")
_MENTION = re.compile(r"@everyone|@here|<@[!&]?\d+>")


@dataclass
class Request:
    method: str
    path: str
    query: dict
    payload: dict
    files: dict
    agent: str
    time: float = field(default_factory=time.monotonic)
    status: int = 0


def error(status, code, message):
    return status, {"code": code, "message": message}, {}


def fail(status):
    return lambda discord: (status, "<html>Something went wrong</html>", {})


def refuse(discord):
    return error(400, 50035, "Invalid Form Body")


def limit(seconds):
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
    return lambda discord: (429, body, {"Retry-After": math.ceil(seconds)})


def redirect(discord):
    return 307, "", {"Location": f"{discord.origin}/elsewhere"}


def stall(discord):
    """Until `discord.release()`. The message is lost."""
    discord.released.wait(60)
    return 504, "", {}


class Discord(ThreadingHTTPServer):
    def __init__(self, bucket=(1000, 1.0)):
        """`bucket` is how many requests it takes in how many seconds."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.address = f"{self.origin}/api/webhooks/42/{TOKEN}"
        # What the channel shows, by id; every request; whom they pinged; the answers to give first.
        self.messages, self.requests, self.pings, self.script = {}, [], [], []
        self.is_deleted = False
        self.released = threading.Event()
        self.release = self.released.set
        self.bucket, self._left, self._reset = bucket, 0, 0
        self._ids, self._lock = itertools.count(10**18), threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_error):
        self.release()
        self.shutdown()
        self.server_close()

    @property
    def texts(self):
        return [message.payload["content"] for message in list(self.messages.values())]

    def wait_until(self, is_done, seconds=60):
        deadline = time.monotonic() + seconds
        while not is_done():
            assert time.monotonic() < deadline, self.texts
            time.sleep(0.02)

    def answer(self, request):
        self.requests.append(request)
        if self.script and (scripted := self.script.pop(0)(self)):
            return scripted
        with self._lock:
            size, seconds = self.bucket
            if request.time >= self._reset:
                self._left, self._reset = size, request.time + seconds
            wait = math.ceil(1000 * (self._reset - request.time)) / 1000
            if not self._left:
                return limit(wait)(self)
            self._left -= 1
            headers = {"X-RateLimit-Limit": size, "X-RateLimit-Remaining": self._left, "X-RateLimit-Reset-After": wait}
            return *self._act(request)[:2], headers

    def _act(self, request):
        if not re.match(r"DiscordBot \(\S+, \S+\)", request.agent):
            return 403, "error code: 1010"
        route = _PATH.fullmatch(request.path)
        if not route or self.is_deleted:
            return error(404, 10015, "Unknown Webhook")
        if route["token"] != TOKEN:
            return error(401, 50027, "Invalid Webhook Token")
        if (request.method == "POST") == bool(route["id"]):
            return error(405, 0, "405: Method Not Allowed")
        if route["id"] and route["id"] not in self.messages:
            return error(404, 10008, "Unknown Message")
        if request.method == "DELETE":
            del self.messages[route["id"]]
            return 204, ""
        content = request.payload.get("content", "")
        if not (content.strip() or request.files):
            return error(400, 50006, "Cannot send an empty message")
        attached = {f"files[{one['id']}]" for one in request.payload.get("attachments", ())}
        if len(content.encode("utf-16-le")) > 2 * 2000 or attached - request.files.keys():
            return refuse(self)
        if request.payload.get("allowed_mentions") != {"parse": []}:
            self.pings += _MENTION.findall(content)
        message_id = route["id"] or str(next(self._ids))
        self.messages[message_id] = request
        is_answered = route["id"] or request.query.get("wait") == "true"
        return (200, {"id": message_id, "content": content}) if is_answered else (204, "")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        files, kind, agent = {}, self.headers.get("Content-Type", ""), self.headers.get("User-Agent", "")
        if kind.startswith("multipart/"):
            form = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body, policy=email.policy.HTTP)
            for part in form.iter_parts():
                files[part.get_param("name", header="Content-Disposition")] = part.get_payload(decode=True)
            body = files.pop("payload_json")
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), json.loads(body or "{}"), files, agent)
        request.status, answer, headers = self.server.answer(request)
        content = (json.dumps(answer) if isinstance(answer, dict) else answer).encode()
        with contextlib.suppress(OSError):  # The sender has stopped waiting.
            self.send_response(request.status)
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_PATCH = do_DELETE = do_POST

    def log_message(self, *_arguments):
        pass
