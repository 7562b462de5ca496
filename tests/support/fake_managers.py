"""systemctl, loginctl, launchctl and schtasks, with their known quirks. Each really starts the daemon,
from the definition alone. Run as: fake_managers.py STATE_FILE PROGRAM ARGUMENTS..."""

import codecs
import json
import os
import plistlib
import re
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import psutil

BARE_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
TASK = {"": "http://schemas.microsoft.com/windows/2004/02/mit/task"}


def unit_words(value):
    """systemd's double quotes, escapes and specifiers."""
    assert not re.search(r"%(?!%)", value.replace("%%", "")), "an unknown specifier"

    def unescape(found):
        return chr(int(found[1][1:], 16)) if found[1][0] == "x" else found[1]

    words = re.findall(r'"((?:[^"\\]|\\.)*)"|(\S+)', value.replace("%%", "%"))
    return [re.sub(r"\\(x..|.)", unescape, quoted or bare) for quoted, bare in words]


def read_unit(text):
    """The command and the variables."""
    (command,) = re.findall(r"^ExecStart=(.*)", text, re.MULTILINE)
    program, *arguments = unit_words(command)
    expanded = [re.sub(r"\$(\$)|\$\{\w+\}", lambda found: found[1] or "", word) for word in arguments]
    pairs = [
        word for line in re.findall(r"^Environment=(.*)", text, re.MULTILINE) for word in unit_words(line)
    ]
    return [program, *expanded], dict(pair.split("=", 1) for pair in pairs)


def read_task(task):
    """The command, split as a Windows program splits one with no quote inside an argument."""
    line = " ".join(task.findtext(f"Actions/Exec/{part}", None, TASK) for part in ("Command", "Arguments"))
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)]


def process_of(job):
    try:
        process = psutil.Process(job["pid"])
        if process.create_time() == job["born"] and process.status() != psutil.STATUS_ZOMBIE:
            return process
    except (KeyError, psutil.NoSuchProcess):
        pass
    return None


def launch(state, job, argv, variables, errors=subprocess.DEVNULL, **options):
    env = {"PATH": BARE_PATH, **state["environment"], **variables}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": errors}
    child = subprocess.Popen(argv, env=env, cwd="/", start_new_session=True, **streams, **options)
    job.update(pid=child.pid, born=psutil.Process(child.pid).create_time())


def end(job):
    if process := process_of(job):
        process.terminate()
    while process_of(job):
        time.sleep(0.05)


def systemctl(state, user, verb, name=None):
    assert user == "--user"
    jobs, folder = state["jobs"], Path(state["environment"]["HOME"], ".config/systemd/user")
    if verb == "daemon-reload":
        state["units"] = {path.name: path.read_text("utf-8") for path in folder.glob("*.service")}
    if verb in ("show-environment", "daemon-reload"):
        return 0
    if not state["units"].get(name) and name not in jobs:
        return f"Unit {name} not found."
    job = jobs.setdefault(name, {})
    if verb in ("enable", "disable"):
        job["enabled"] = verb == "enable"
    if verb in ("stop", "restart"):
        end(job)
    if verb == "restart":
        launch(state, job, *read_unit(state["units"][name]))
    return 0 if verb in ("enable", "disable", "stop", "restart", "reset-failed") else "Unknown verb"


def loginctl(state, *arguments):
    state["lingers"] = "enable-linger" in arguments and not state.get("refuses_linger")
    return 0 if state["lingers"] else "Could not enable linger: Access denied"


def launchctl(state, verb, target, path=None):
    """A job that was booted out stays for a while, and the next bootstrap fails even after that."""
    kind, uid, *label = target.split("/")
    assert (kind, uid) == ("gui", str(os.getuid()))
    plist = plistlib.loads(Path(path).read_bytes()) if path else {}
    if not (label or plist):
        return 0
    job = state["jobs"].setdefault(plist.get("Label") or label[0], {})
    if job.get("leaving") and not process_of(job):
        job.update(enabled=False, leaving=False, settling=True)
    if verb == "enable":
        job["disabled"] = False
        return 0
    if verb == "bootstrap":
        shared = Path(path).stat().st_mode & 0o022
        if shared or job.get("enabled") or job.get("disabled") or job.pop("settling", False):
            return 5
        job["enabled"] = True
        with Path(plist["StandardErrorPath"]).open("ab") as errors:
            launch(state, job, plist["ProgramArguments"], plist["EnvironmentVariables"], errors)
    if verb == "bootout" and job.get("enabled"):
        job["leaving"] = True
        if process := process_of(job):
            process.terminate()
    return 0 if job.get("enabled") else 113


def schtasks(state, verb, *arguments):
    """It answers in the console's code page, and drops the first /Run after a task was disabled."""
    sys.stdout.buffer.write(f"成功: {state['environment']['HOME']}\r\n".encode(state["code_page"], "replace"))
    if "/TN" not in arguments:
        return 0
    jobs, name = state["jobs"], arguments[arguments.index("/TN") + 1]
    if verb == "/Create":
        content = Path(arguments[arguments.index("/XML") + 1]).read_bytes()
        task = ElementTree.fromstring(content)
        mine = task.findtext("Triggers/LogonTrigger/UserId", None, TASK)
        if not (content.startswith(codecs.BOM_UTF16_LE) and mine) or (name in jobs and "/F" not in arguments):
            return 1
        jobs.setdefault(name, {}).update(enabled=True, argv=read_task(task))
    if name not in jobs or (verb == "/Run" and not jobs[name]["enabled"]):
        return 1
    job = jobs[name]
    if verb == "/Change":
        job["enabled"] = "/ENABLE" in arguments
        job["drops"] = job.get("drops") or not job["enabled"]
    elif verb == "/Run" and not job.pop("drops", False) and not process_of(job):
        program, *rest = job["argv"]
        assert program == str(Path(sys.executable).with_name("pythonw.exe"))
        # As under pythonw, sys.stdout and sys.stderr are None.
        launch(state, job, [sys.executable, *rest], {}, preexec_fn=lambda: os.closerange(1, 3))
    elif verb == "/End" and (process := process_of(job)):
        process.kill()
    elif verb == "/Delete":
        del jobs[name]
    return 0


if __name__ == "__main__":
    file, program, *given = sys.argv[1:]
    saved = json.loads(Path(file).read_text("utf-8"))
    saved["calls"].append(" ".join([program, *given]))
    result = 1 if saved.get("absent") else globals()[program](saved, *given)
    Path(file).write_text(json.dumps(saved), "utf-8")
    sys.exit(result)
