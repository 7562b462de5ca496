"""Signed deliveries of real size, and what it costs to poll repositories in which nothing happens."""

import http.client
import json
from contextlib import closing

from tests.support.fake_github import FakeGitHub, signature
from tests.support.fake_gitlab import FakeGitLab
from tests.support.home import wait_for

from .intake import rate
from .rig import TOKEN, Rig, Row
from .start import bare_server

HOURLY_QUOTA = 5000
POLLS_AN_HOUR = 60
# About the size of GitHub's delivery for a pull request, most of which is addresses.
DELIVERY_BYTES = 28_000
WEBHOOKS = """
[sources.forge]
use = "github"
secret = "env:BENCH_TOKEN"
trust = ["writer"]
[rules.labelled]
on = { type = "pull_request.labeled", label = "agent" }
prompt = "Do the work."
permissions = "full"
"""


def delivery(number):
    pull = {"number": number, "title": "A change", "body": "Some words. " * 100, "head": {"ref": "topic"}}
    payload = {"action": "labeled", "label": {"name": "agent"}, "sender": {"login": "writer"}}
    payload |= {"repository": {"full_name": "example/widget"}, "pull_request": pull}
    address = "https://api.forge.test/repos/example/widget/pulls{/number}"
    pull |= {
        f"link_{place:03}": address for place in range((DELIVERY_BYTES - len(json.dumps(payload))) // 74)
    }
    body = json.dumps(payload).encode()
    return body, {"X-GitHub-Event": "pull_request", "X-Hub-Signature-256": signature(body, TOKEN)}


def deliver(connection, signed):
    connection.request("POST", "/hooks/forge", *signed)
    reply = connection.getresponse()
    assert reply.read() and reply.status == 202, reply.status


def deliveries_row(folder, count):
    deliveries, rig = [delivery(number) for number in range(1, count + 1)], Rig(folder / "home", WEBHOOKS)
    port, server = bare_server(folder)
    with server:
        bare = rate(http.client.HTTPConnection("127.0.0.1", port), deliveries, deliver)
    rig.command("pause")
    with rig.daemon():
        ours = rate(rig.connect(), deliveries, deliver)
    with rig.log() as log:
        assert log.value("select count(*) from queue") == count
    what = f"Signed deliveries of {len(deliveries[0][0]) / 1000:.0f} kB, each durable"
    return Row(what, f"{ours:.0f}/s ({ours / bare:.2f}x)", f"{bare:.0f}/s, bare stack")


def idle_poll(folder, forge, repos):
    """The statuses of one round's requests, once an issue and a CI run in each repository have settled."""
    names = json.dumps([f"example/repo{number}" for number in range(repos)])
    source = f'[sources.forge]\nuse = "{forge.use}"\nurl = "{forge.url}"\nrepos = {names}\n'
    rig = Rig(folder, f'{source}token = "env:BENCH_TOKEN"\nevery = "0.1s"\n')
    forge.token = TOKEN

    def starts():
        return [at for at, (_, path, _) in enumerate(forge.requests) if path.endswith("repo0/issues")]

    with rig.daemon():
        wait_for(starts, 120)
        forge.open_issue()
        forge.finish_ci()
        forge.wait(3600)
        rounds = len(starts()) + 5
        wait_for(lambda: len(starts()) >= rounds, 120)
    first, last = starts()[rounds - 2 : rounds]
    return [status for _, _, status in forge.requests[first:last]]


def measure(folder, scale):
    yield deliveries_row(folder, max(10, int(2000 * scale)))
    repos = max(2, int(20 * scale))
    with closing(FakeGitHub(folder / "github")) as forge:
        statuses = idle_poll(folder / "polls-github", forge, repos)
    yield Row(f"Requests per idle poll of {repos} GitHub repositories (a fake)", str(len(statuses)))
    counted, most = POLLS_AN_HOUR * sum(status != 304 for status in statuses), HOURLY_QUOTA // 10
    beside = f"{POLLS_AN_HOUR * len(statuses)} with the free 304s"
    yield Row(
        "Of those, counted against the quota in an hour", str(counted), beside, f"< {most}", counted < most
    )
    with closing(FakeGitLab(folder / "gitlab")) as forge:
        statuses = idle_poll(folder / "polls-gitlab", forge, repos)
    yield Row(f"Requests per idle poll of {repos} GitLab projects (a fake)", str(len(statuses)))
