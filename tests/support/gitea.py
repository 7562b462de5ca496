"""A real Gitea on loopback, from the prefix that .ci/install-forge fills."""

import os
import shutil
import subprocess
import tempfile
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import httpx
import pytest

from tests.support.ports import free_port

from .fake_forge import SECRET
from .home import wait_for

PREFIX = Path(os.environ.get("AUTOLOOP_TEST_FORGE") or Path(__file__).parents[2] / ".forge").absolute()
PASSWORD = "password-for-tests"
OWNER = "maintainer"
_SETTINGS = """
RUN_USER = {user}
WORK_PATH = {root}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {root}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 60
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
"""


class Gitea:
    def __init__(self):
        if not (PREFIX / "bin/gitea").exists():
            pytest.skip(f"gitea is not in {PREFIX}; run .ci/install-forge")
        # Gitea refuses to run as root, and another user cannot enter pytest's folders, or maybe the prefix.
        self.root = Path(tempfile.mkdtemp(prefix="autoloop-gitea-"))
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(self.root, user)
        port = free_port()
        self.url, self.tokens = f"http://127.0.0.1:{port}", {}
        settings = self.root / "app.ini"
        settings.write_text(_SETTINGS.format(user=user or self.root.owner(), root=self.root, port=port))
        shutil.chown(settings, self.root.owner())
        argv = [shutil.copy(PREFIX / "bin/gitea", self.root), "-c", settings]
        env = {"HOME": str(self.root), "PATH": os.defpath, "USER": self.root.owner()}
        options = {"user": user, "cwd": self.root, "env": env, "stdout": subprocess.DEVNULL}
        subprocess.run([*argv, "migrate"], check=True, **options)
        account = ["--username", OWNER, "--password", PASSWORD, "--email", f"{OWNER}@example.test", "--admin"]
        subprocess.run([*argv, "admin", "user", "create", *account], check=True, **options)
        self.process = subprocess.Popen([*argv, "web"], **options)
        self.client = httpx.Client(base_url=f"{self.url}/api/v1", trust_env=False, timeout=60)
        wait_for(self._answers, 90)

    def _answers(self):
        with suppress(httpx.TransportError):
            return self.client.get("/version").is_success

    def token(self, user=OWNER):
        """The user's token. A user who is new is made first."""
        if user not in self.tokens:
            if user != OWNER:
                account = {"username": user, "password": PASSWORD, "email": f"{user}@example.test"}
                self.call("POST", "/admin/users", must_change_password=False, **account)
            wanted = {"name": "tests", "scopes": ["all"]}
            made = self.client.post(f"/users/{user}/tokens", json=wanted, auth=(user, PASSWORD))
            self.tokens[user] = made.raise_for_status().json()["sha1"]
        return self.tokens[user]

    def call(self, method, path, by=OWNER, **fields):
        headers = {"Authorization": f"token {self.token(by)}"}
        reply = self.client.request(method, path, json=fields or None, headers=headers)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def close(self):
        self.client.close()
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.root, ignore_errors=True)


class GiteaProject:
    """A new repository, with the methods by which tests drive the fakes."""

    def __init__(self, gitea):
        name = uuid4().hex[:8]
        self.gitea, self.repo, self.token = gitea, f"{OWNER}/{name}", gitea.token()
        self.settings = {"use": "github", "url": gitea.url, "api": f"{gitea.url}/api/v1"}
        gitea.token("writer")
        gitea.call("POST", "/user/repos", name=name, auto_init=True, default_branch="main")
        self._call("PUT", "/collaborators/writer", permission="write")
        for label in ("agent", "bug"):
            self._call("POST", "/labels", name=label, color="#0000ff")
        self.push("main", {"app.txt": "broken\n"})

    def _call(self, method, path, by=OWNER, **fields):
        return self.gitea.call(method, f"/repos/{self.repo}{path}", by, **fields)

    def send_to(self, address):
        events = ["issues", "issue_comment", "pull_request", "push"]
        config = {"url": address, "content_type": "json", "secret": SECRET}
        self._call("POST", "/hooks", type="gitea", active=True, events=events, config=config)

    def push(self, branch, files):
        """New files only."""
        made = [
            {"operation": "create", "path": path, "content": b64encode(text.encode()).decode()}
            for path, text in files.items()
        ]
        self._call("POST", "/contents", files=made, branch="main", new_branch=branch)

    def open_issue(self, by="stranger", title="It is broken", body="Please mend it."):
        return SimpleNamespace(**self._call("POST", "/issues", by, title=title, body=body))

    def open_pull(self, branch, by="writer"):
        return SimpleNamespace(**self._call("POST", "/pulls", by, head=branch, base="main", title="A change"))

    def label(self, item, name="agent", by="writer"):
        self._call("POST", f"/issues/{item.number}/labels", by, labels=[name])

    def comment(self, item, text, by="writer"):
        self._call("POST", f"/issues/{item.number}/comments", by, body=text)

    def review_line(self, pull, text, by="writer"):
        line = {"path": "app.txt", "body": text, "new_position": 1}
        self._call("POST", f"/pulls/{pull.number}/reviews", by, event="COMMENT", comments=[line])

    def comments(self, item):
        return [comment["body"] for comment in self._call("GET", f"/issues/{item.number}/comments")]

    def pulls(self):
        return [
            SimpleNamespace(**pull | {"branch": pull["head"]["ref"], "base": pull["base"]["ref"]})
            for pull in self._call("GET", "/pulls")
        ]

    def read(self, branch, path):
        return self.gitea.client.get(f"/repos/{self.repo}/raw/{path}", params={"ref": branch}).text.strip()
