"""Signed deliveries of real size, and what it costs to poll repositories in which nothing happens."""

import json
from contextlib import closing

from tests.support.fake_github import FakeGitHub, signature
from tests.support.fake_gitlab import FakeGitLab
from tests.support.home import wait_for

from .load import flood, request
from .rig import TOKEN, Rig, Row, ratio_row, scaled
from .yardsticks import BareStack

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
    headers = {"X-GitHub-Event": "pull_request", "X-Hub-Signature-256": signature(body, TOKEN)}
    return request(body, "forge", headers)


def deliveries_row(folder, count):
    deliveries, rates = [delivery(number) for number in range(1, count + 1)], []
    rig = Rig(folder / "home", WEBHOOKS)
    rig.command("pause")
    for program in (rig, BareStack(folder / "bare")):
        with program.daemon():
            rates.append(flood(program.port, deliveries))
    with rig.log() as log:
        assert log.value("select count(*) from queue") == count
    return ratio_row(f"Durable signed deliveries of {DELIVERY_BYTES // 1000} kB", *rates, "/s", "bare stack")


def polling(forge, repos, every):
    names = json.dumps([f"example/repo{number}" for number in range(repos)])
    forge.token = TOKEN
    source = f'[sources.forge]\nuse = "{forge.use}"\nurl = "{forge.url}"\nrepos = {names}\n'
    return f'{source}token = "env:BENCH_TOKEN"\nevery = "{every}"\n'


def idle_poll(folder, forge, repos):
    """The statuses of one round's requests, once an issue and a CI run in each repository have settled."""
    rig = Rig(folder, polling(forge, repos, "0.1s"))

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
    yield deliveries_row(folder, scaled(2000, scale, 10))
    repos = scaled(20, scale, 2)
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
