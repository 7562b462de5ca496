"""A real ntfy server on loopback, from the prefix that .ci/install-ntfy fills, and a phone that uses it."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.ports import free_port

from .home import wait_for

PREFIX = Path(os.environ.get("AUTOLOOP_TEST_NTFY") or Path(__file__).parents[2] / ".ntfy").absolute()
TOPIC = "autoloop-7f3a9c1e5b0d48e2a6c4f19b3d7e05a8"


class Ntfy:
    def __init__(self, folder, **settings):
        if not (PREFIX / "bin/ntfy").exists():
            pytest.skip(f"ntfy is not in {PREFIX}; run .ci/install-ntfy")
        address = f"127.0.0.1:{free_port()}"
        self.url, self.file, self.process = f"http://{address}", folder / "server.yml", None
        usual = {
            "listen-http": address,
            "cache-file": str(folder / "cache.db"),
            "visitor-request-limit-burst": 10**6,
        }
        self.file.write_text(
            json.dumps(usual | {key.replace("_", "-"): value for key, value in settings.items()})
        )
        self.phone = httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60)

    def start(self):
        def healthy():
            with suppress(httpx.TransportError):
                return self.phone.get("/v1/health").is_success

        argv = [PREFIX / "bin/ntfy", "serve", "--config", self.file]
        self.process = subprocess.Popen(argv, env={}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for(healthy, 120)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def close(self):
        self.phone.close()
        self.stop()

    def command(self, *arguments):
        env = {"NTFY_CONFIG_FILE": str(self.file), "NTFY_PASSWORD": "password-for-tests"}
        done = subprocess.run(
            [PREFIX / "bin/ntfy", *arguments], env=env, capture_output=True, text=True, check=True
        )
        return done.stdout + done.stderr

    def shown(self, topic=TOPIC, **headers):
        """What a phone shows: a message replaces the one with its sequence id, and a deletion removes it."""
        shown = {}
        reply = self.phone.get(f"/{topic}/json?poll=1", headers=headers).raise_for_status()
        for event in map(json.loads, reply.content.splitlines()):
            shown[event.get("sequence_id", event["id"])] = event
        return [event for event in shown.values() if event["event"] == "message"]

    def buttons(self, topic=TOPIC, **headers):
        return {
            action["label"]: action
            for event in self.shown(topic, **headers)
            for action in event.get("actions", [])
        }

    def tap(self, action):
        """The apps send what the button holds, and no credentials of their own."""
        options = {"content": action["body"], "headers": action.get("headers")}
        self.phone.request(action["method"], action["url"], **options).raise_for_status()

    def type(self, text, topic=TOPIC):
        self.phone.post(f"/{topic}", content=text).raise_for_status()
