"""Installs a service for a temporary home under this machine's real manager, uses it, and removes it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

# Task Scheduler looks once a minute.
DEADLINE_SECONDS = 180


def autoloop(*arguments):
    argv = [sys.executable, "-P", "-m", "autoloop_core", *arguments, "--json"]
    done = subprocess.run(argv, stdout=subprocess.PIPE, check=False)
    assert done.returncode == 0, (arguments, done.stdout)
    return json.loads(done.stdout)


def wait_for(condition):
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(1)
    return value


def use():
    autoloop("init", "--agent", "demo", "--service")
    autoloop("emit", "hello")
    (question,) = wait_for(lambda: autoloop("status")["questions"])
    assert autoloop("service", "install")["running"]
    assert not autoloop("service", "stop")["running"]
    pid = autoloop("service", "start")["pid"]
    psutil.Process(pid).kill()
    print("killed the daemon", flush=True)
    wait_for(lambda: autoloop("status")["daemon"]["pid"] not in (None, pid))
    autoloop("answer", question["id"], "1")
    wait_for(lambda: autoloop("runs")[0]["outcome"] == "done")
    assert autoloop("doctor")["ok"]


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["AUTOLOOP_HOME"] = str(Path(folder, "测试 用户 & 100%"))
        try:
            use()
        finally:
            print(json.dumps(autoloop("service", "logs"), indent=1))
            removed = autoloop("service", "uninstall")["removed"]
        assert removed and not autoloop("status")["daemon"]["running"]
