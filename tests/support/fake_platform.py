"""What the fakes of the chat platforms share: two servers on loopback, and one way to drive them.

    with FakeFeishu() as fake:
        tables, env = fake.config("phone")
        fake.say("alice", "hello")
        question = fake.wait("alice", "Merge now?", buttons=True)
        fake.press(question, 2, "alice")

Everything is synchronous, and waits for the client to be connected.
"""

import json
import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from secrets import token_hex
from socket import SHUT_RDWR
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from markdown_it import MarkdownIt
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

APP_ID, APP_SECRET = "app-for-tests", "canary-app-secret"
ROBOT_KEY, SIGNING_SECRET = "canary-robot-key", "canary-signing-secret"
GROUP = None
PATIENCE_SECONDS = 60
# A daemon that is killed leaves its connection broken.
QUIET = logging.Logger("fake platform", logging.CRITICAL)


@dataclass
class Received:
    """A message as a person sees it now. `markup` lists whatever a client would not show as plain text."""

    text: str
    buttons: list = field(default_factory=list)
    markup: list = field(default_factory=list)
    id: str = field(default_factory=lambda: token_hex(8))
    wire: SimpleNamespace = field(default_factory=SimpleNamespace, repr=False)


def rendered(markdown, button_scheme=None):
    """As CommonMark with HTML, tables and strikes shows it. Links of the scheme are buttons."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    shown, links, paragraphs = Received(""), [], []
    for block in parser.parse(markdown):
        if block.type != "inline":
            shown.markup += [] if block.type.startswith("paragraph") else [block.type]
            continue
        words = ""
        for token in block.children:
            if token.type in ("text", "softbreak", "hardbreak"):
                words += token.content or "\n"
            elif (
                token.type == "link_open" and button_scheme and token.attrs["href"].startswith(button_scheme)
            ):
                links.append(token.attrs["href"])
                label_from = len(words)
            elif token.type == "link_close" and len(links) > len(shown.buttons):
                shown.buttons.append(words[label_from:].replace("\u200b", ""))
            else:
                shown.markup.append(token.type)
        paragraphs.append(words.replace("\u200b", ""))
    shown.text, shown.wire.links = "\n\n".join(paragraphs), links
    return shown


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        raw, url = self.rfile.read(int(self.headers["content-length"])), urlsplit(self.path)
        request = SimpleNamespace(
            method=self.command,
            path=url.path,
            query=dict(parse_qsl(url.query)),
            headers=self.headers,
            body=json.loads(raw),
            size=len(raw),
        )
        status, body, *headers = self.server.platform.answer(request)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        fields = {"content-type": "application/json", "content-length": len(content), **dict(*headers)}
        with suppress(OSError):
            self.send_response_only(status)
            for name, value in fields.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_PATCH = do_POST


class FakePlatform:
    """`troubles` are replies, (status, body), that the next sends get in turn; `trouble` is a lasting one.

    With `silent` it answers nothing over the socket, as when the network has gone.
    """

    use = id_key = secret_key = robot_path = None
    signs = True

    def __init__(self):
        self.changed, self.ids = threading.Condition(), count(1)
        self.inboxes, self.requests, self.frames, self.replies = {}, [], [], {}
        self.troubles, self.trouble, self.silent, self.refusal = [], None, False, None
        self.socket, self.connections, self.tokens, self.tickets = None, 0, set(), set()
        self.secrets = [APP_SECRET, ROBOT_KEY, SIGNING_SECRET]
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.platform, self._open = self, set()
        self._sockets = serve(
            self._serve, "127.0.0.1", 0, process_request=self._admit, ping_interval=None, logger=QUIET
        )
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.socket_url = f"ws://127.0.0.1:{self._sockets.socket.getsockname()[1]}"
        threading.Thread(target=self._http.serve_forever, args=[0.05], daemon=True).start()
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.drop()
        self._sockets.shutdown()
        self._http.shutdown()
        self._http.server_close()

    def settings(self, robot=False):
        """The keys of its table, and the variables that their secrets name."""
        prefix = self.use.upper()
        if not robot:
            keys = {self.id_key: APP_ID, self.secret_key: f"env:{prefix}_SECRET", "url": self.url}
            return keys, {f"{prefix}_SECRET": APP_SECRET}
        keys = {"webhook": f"env:{prefix}_URL"}
        keys |= {"signing_secret": f"env:{prefix}_SIGNING"} if self.signs else {}
        return keys, {f"{prefix}_URL": self.url + self.robot_path, f"{prefix}_SIGNING": SIGNING_SECRET}

    def config(self, name="phone", robot=False):
        """TOML for `[notifiers.NAME]`, and the daemon's variables. A robot sends to `GROUP`."""
        keys, env = self.settings(robot)
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in ({"use": self.use} | keys).items()]
        return f"[notifiers.{name}]\n{''.join(lines)}", env

    def say(self, person, text, reply_to=None, group=False, id=None):
        """Write to the bot. Returns once it is acknowledged, where the platform has that."""
        raise NotImplementedError

    def press(self, message, number, person, wait=True):
        """Press a button, counted from 1. Gives what the presser is told at once, if anything.

        Without `wait` it does not look for an acknowledgement, which a stranger may never get.
        """
        raise NotImplementedError

    def pair(self, home, person):
        """Through the running daemon of a `TestHome`."""
        self.say(person, home.json("pair")["code"])
        self.wait(person)

    def received(self, person=GROUP):
        with self.changed:
            return list(self.inboxes.get(person, ()))

    def wait(self, person=GROUP, containing="", buttons=False, after=0):
        """The first message with these words, leaving out the first `after` that the person got."""

        def found():
            later = self.received(person)[after:]
            return next((m for m in later if containing in m.text and (m.buttons or not buttons)), None)

        return self.until(found, f"{containing!r} for {person}")

    def until(self, condition, what="a condition"):
        with self.changed:
            value = self.changed.wait_for(condition, PATIENCE_SECONDS)
            assert value, f"waited in vain for {what}; the inboxes hold {self.inboxes}"
            return value

    def connected(self, times=1):
        return self.until(lambda: self.connections >= times and self.socket, "a connection")

    def push(self, frame):
        self.connected().send(json.dumps(frame) if isinstance(frame, dict) else frame)

    def reply_to(self, key):
        self.until(lambda: key in self.replies, f"the reply to {key}")
        return self.replies.pop(key)

    def drop(self):
        """Cut every connection without a word."""
        with self.changed:
            self.socket = None
            for socket in self._open:
                with suppress(OSError):
                    socket.socket.shutdown(SHUT_RDWR)

    def issue(self, valid):
        """A new token or ticket, with characters that a URL must escape."""
        valid.add(secret := f"canary-{token_hex(8)}+=")
        self.secrets.append(secret)
        return secret

    def deliver(self, person, message):
        self.inboxes.setdefault(person, []).append(message)
        return message

    def in_trouble(self):
        return self.troubles.pop(0) if self.troubles else self.trouble

    def answer(self, request):
        with self.changed:
            self.requests.append(request)
            self.changed.notify_all()
            return self.rest(request)

    def admits(self, query):
        return True

    def opened(self, socket):
        self.socket, self.connections = socket, self.connections + 1

    def _admit(self, socket, request):
        with self.changed:
            if not self.refusal and self.admits(dict(parse_qsl(urlsplit(request.path).query))):
                return None
        response = socket.respond(403, "")
        response.headers.update(self.refusal or {})
        return response

    def _serve(self, socket):
        with self.changed:
            self._open.add(socket)
            self.opened(socket)
            self.changed.notify_all()
        with suppress(ConnectionClosed):
            for frame in socket:
                with self.changed:
                    self.frames.append(frame)
                    if not self.silent:
                        self.heard(socket, frame)
                    self.changed.notify_all()
        with self.changed:
            self._open.discard(socket)
            self.socket = None if self.socket is socket else self.socket
            self.changed.notify_all()
