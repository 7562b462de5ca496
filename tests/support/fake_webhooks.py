"""Slack's and Discord's webhooks and a plain receiver, on loopback, with the limits that their docs state."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

KEY = "canary-Kq7xW2pLr9"
PATHS = {"slack": f"/services/T0/B0/{KEY}", "discord": f"/api/webhooks/1234/{KEY}", "json": f"/in/{KEY}"}


class FakeWebhooks:
    """`script` holds replies that come before the usual ones, and `always` one that replaces them all.

    A reply is a status, a body and maybe headers. `messages` is what the channel shows.
    """

    def __init__(self):
        self.requests, self.messages, self.script, self.always = [], {}, [], None
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                raw = self.rfile.read(int(self.headers["content-length"] or 0))
                url = urlsplit(self.path)
                request = SimpleNamespace(method=self.command, path=url.path, query=parse_qs(url.query))
                request.headers, request.body = self.headers, json.loads(raw or "{}")
                status, body, *headers = (
                    fake.always or (fake.script and fake.script.pop(0)) or fake.take(request)
                )
                fake.requests.append(request)
                content = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **dict(*headers)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_PATCH = do_POST

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, kind):
        return f"http://127.0.0.1:{self.server.server_port}{PATHS[kind]}"

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def take(self, request):
        if request.path.startswith("/services/"):
            return self._slack(request)
        if request.path.startswith("/api/"):
            return self._discord(request)
        self._show(request.body)
        return 204, ""

    def _show(self, body):
        self.messages[name := str(1000 + len(self.requests))] = body
        return name

    def _slack(self, request):
        if request.path != PATHS["slack"]:
            return 404, "no_service"
        if not request.headers["content-type"].startswith("application/json"):
            return 400, "invalid_payload"
        if not (text := request.body.get("text")):
            return 400, "no_text"
        for start in range(0, len(text), 4000):
            self.messages[f"{len(self.requests)}.{start}"] = request.body | {
                "text": text[start : start + 4000]
            }
        return 200, "ok"

    def _discord(self, request):
        found = re.fullmatch(rf"{PATHS['discord']}(?:/messages/(\d+))?", request.path)
        if not found:
            return 404, {"message": "Unknown Webhook", "code": 10015}
        if request.method == "GET":
            return 200, {"id": "1234", "type": 1, "name": "autoloop"}
        if not (content := request.body.get("content")):
            return 400, {"message": "Cannot send an empty message", "code": 50006}
        if len(content) > 2000:
            return 400, {"message": "Invalid Form Body", "code": 50035}
        if request.method == "POST":
            name = self._show(request.body)
            return (
                (200, {"id": name, "content": content})
                if request.query.get("wait") == ["true"]
                else (204, "")
            )
        if found[1] not in self.messages:
            return 404, {"message": "Unknown Message", "code": 10008}
        self.messages[found[1]] = request.body
        return 200, {"id": found[1], "content": content}
