"""What the fakes of GitHub and GitLab share: one project, a server on loopback, and real git behind it.

People act through the methods. `maintainer` owns the token, `writer` can push, and anyone else cannot.
"""

import json
import os
import re
import subprocess
import threading
import time
from base64 import b64decode
from email.utils import formatdate
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx

from .repos import commit, git

REPO, TOKEN, SECRET = "example/widget", "forge-token-for-tests", "hook-secret-for-tests"
WRITERS = ("maintainer", "writer")


def stamp(moment):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        status, headers, content = self.server.answer(self.command, urlsplit(self.path), self.headers, body)
        self.send_response_only(status)
        fields = {"date": formatdate(self.server.now, usegmt=True), "content-length": len(content)}
        for name, value in (fields | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET


class FakeForge(ThreadingHTTPServer):
    """Its clock moves only by `wait`. `trouble` may answer in its place, and `after` sees each POST."""

    page_size = 100

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.repo, self.token = f"http://127.0.0.1:{self.server_port}", REPO, TOKEN
        self.now, self.ids, self.lock = 1_800_000_000, count(100), threading.RLock()
        self.items, self.runs, self.commit_comments, self.requests = [], [], [], []
        self.hook, self.trouble, self.after = None, lambda *_: None, lambda _: None
        self.root, self.clone, self.bare = folder, folder / "clone", folder / f"{REPO}.git"
        commit(self.clone, {"app.txt": "broken\n"})
        git(folder, "clone", "-q", "--bare", self.clone, self.bare)
        git(self.bare, "config", "http.receivepack", "true")
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A daemon that is killed leaves its connection broken."""

    @property
    def settings(self):
        return {"use": self.use, "url": self.url}

    def wait(self, seconds):
        self.now += seconds

    def send_to(self, address):
        self.hook = address

    def answer(self, method, url, headers, body):
        if ".git/" in url.path:
            return self.trouble(method, url.path) or self._git(method, url, headers, body)
        with self.lock:
            found = self.trouble(method, url.path) or self._api(method, url, headers, body)
            self.requests.append((method, url.path, found[0]))
        if method == "POST":
            self.after(url.path)
        return found

    def _api(self, method, url, headers, body):
        if self.token not in (headers.get("private-token"), headers.get("authorization", "").split(" ")[-1]):
            return 401, {}, b'{"message": "401 Unauthorized"}'
        query, found = dict(parse_qsl(url.query)), None
        for pattern, handle in self.routes(method, json.loads(body) if body else query, headers):
            if matched := re.fullmatch(pattern, url.path):
                found = handle(*matched.groups())
                break
        if found is None:
            return 404, {}, b'{"message": "404 Not Found"}'
        if isinstance(found, str):
            return 200, {"content-type": "text/plain"}, found.encode()
        found, fields = self._paged(found, url.path, query)
        content = json.dumps(found).encode()
        fields |= {"content-type": "application/json", "etag": f'W/"{sha256(content).hexdigest()}"'}
        if headers.get("if-none-match") == fields["etag"]:
            return 304, fields, b""
        return 201 if method == "POST" else 200, fields, content

    def _paged(self, found, path, query):
        """A list in a tuple is wrapped in an object, under the name beside it."""
        name, rows = found if isinstance(found, tuple) else (None, found)
        if not isinstance(rows, list):
            return found, {}
        page, size = int(query.get("page", 1)), min(int(query.get("per_page", 20)), self.page_size)
        fields, part = {"x-page": page}, rows[(page - 1) * size : page * size]
        if page * size < len(rows):
            link = f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
            fields |= {"link": link, "x-next-page": page + 1}
        return ({"total_count": len(rows), name: part} if name else part), fields

    def _git(self, method, url, headers, body):
        if not b64decode(headers.get("authorization", " ").split(" ")[1]).endswith(f":{self.token}".encode()):
            return 401, {"www-authenticate": 'Basic realm="git"'}, b""
        env = {"PATH": os.defpath, "GIT_PROJECT_ROOT": str(self.root), "GIT_HTTP_EXPORT_ALL": "1"}
        env |= {"PATH_INFO": url.path, "QUERY_STRING": url.query, "REQUEST_METHOD": method}
        env["CONTENT_TYPE"] = headers.get("content-type", "")
        done = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True, check=False)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        for pull in self.pulls():
            self._follow_branch(pull, "maintainer")
        return 200, dict(line.split(": ", 1) for line in head.decode().splitlines()), content

    def find(self, number, is_pull=None):
        wanted = (item for item in self.items if item.number == int(number))
        return next((item for item in wanted if is_pull in (None, item.is_pull)), None)

    def happen(self, item, kind, by, **fields):
        with self.lock:
            entry = SimpleNamespace(id=next(self.ids), kind=kind, by=by, at=self.now, **fields)
            if item:
                item.history.append(entry)
                self.touch(item, kind)
            delivery = self.delivery(item, entry)
        if self.hook:
            assert self.deliver(*delivery).status_code == 202
        return entry

    def touch(self, item, kind):
        item.updated = self.now

    def deliver(self, event, payload):
        body = json.dumps(payload).encode()
        return httpx.post(
            self.hook, content=body, headers=self.proof(event, body), trust_env=False, timeout=30
        )

    def _open(self, is_pull, by, title, body, **more):
        with self.lock:
            fields = {"number": self.next_number(is_pull), "is_pull": is_pull, "by": by, "title": title}
            fields |= {"body": body, "labels": [], "history": [], "open": True}
            item = SimpleNamespace(**fields, created=self.now, updated=self.now, **more)
            self.items.append(item)
        self.happen(item, "opened", by)
        return item

    def open_issue(self, by="stranger", title="It is broken", body="Please mend it."):
        return self._open(False, by, title, body)

    def open_pull(self, branch, by="writer", title="A change", body="", base="main", fork=False, draft=False):
        sha = git(self.bare, "rev-parse", branch)
        git(self.bare, "update-ref", self.head_ref.format(self.next_number(True)), sha)
        return self._open(True, by, title, body, branch=branch, base=base, sha=sha, fork=fork, draft=draft)

    def push(self, branch, files, by="writer"):
        exists = git(self.bare, "branch", "--list", branch)
        git(self.clone, "fetch", "-q", self.bare, branch if exists else "main")
        git(self.clone, "checkout", "-q", "--detach", "FETCH_HEAD")
        sha = commit(self.clone, files)
        git(self.clone, "push", "-q", self.bare, f"HEAD:refs/heads/{branch}")
        for pull in self.pulls():
            self._follow_branch(pull, by)
        return sha

    def _follow_branch(self, pull, by):
        # A poll must not learn of a commit that cannot be fetched yet.
        with self.lock:
            before, pull.sha = pull.sha, git(self.bare, "rev-parse", pull.branch)
            if before == pull.sha:
                return
            git(self.bare, "update-ref", self.head_ref.format(pull.number), pull.sha)
        self.happen(pull, "pushed", by, before=before)

    def label(self, item, name="agent", by="writer"):
        item.labels = [*(other for other in item.labels if other != name), name]
        self.happen(item, "labeled", by, name=name)

    def comment(self, item, text, by="writer"):
        return self.happen(item, "comment", by, text=text)

    def review_line(self, pull, text, by="writer"):
        self.happen(pull, "line", by, text=text)

    def approve(self, pull, by="writer"):
        self.happen(pull, "approved", by)

    def set_open(self, item, is_open, by="writer"):
        item.open = is_open
        self.happen(item, "reopened" if is_open else "closed", by)

    def finish_ci(self, pull=None, failed=True, log="AssertionError: 1 != 2", by="writer"):
        sha, branch = (pull.sha, pull.branch) if pull else (git(self.bare, "rev-parse", "main"), "main")
        with self.lock:
            hook, self.hook = self.hook, None
            run = self.happen(None, "ci", by, pull=pull, failed=failed, log=log, sha=sha, branch=branch)
            self.runs.insert(0, run)
            self.hook = hook
        if hook:
            assert self.deliver(*self.delivery(None, run)).status_code == 202

    def run(self, number):
        return next(run for run in self.runs if run.id == int(number))

    def comments(self, item):
        return [entry.text for entry in item.history if entry.kind == "comment"]

    def pulls(self):
        return [item for item in self.items if item.is_pull]

    def read(self, branch, path):
        return git(self.bare, "show", f"{branch}:{path}")

    def diff(self, pull):
        return git(self.bare, "diff", f"{pull.base}...{pull.sha}")
