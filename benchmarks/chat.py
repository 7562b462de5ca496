"""A click on each chat platform's fake, and the memory that its connection adds."""

import socket
import sqlite3
import statistics
import threading
import time
from contextlib import closing

from autoloop_core.actions.chat import pairing
from tests.support.bots import FAKES

from .rig import Rig, Row, ask_questions, megabytes, ratio_row

# WeCom takes 15 messages a minute, and the greeting is one.
CLICKS = 12
MOST_MEGABYTES = 20


def timed(job, *arguments):
    began = time.perf_counter()
    job(*arguments)
    return 1000 * (time.perf_counter() - began)


def commit_and_round_trip(folder):
    """Taken at a click's pace, so that the disk and the processor are as idle as they are for one."""
    with (
        closing(sqlite3.connect(folder / "bare.db", isolation_level=None)) as db,
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as near,
        server.accept()[0] as far,
    ):
        db.executescript("pragma journal_mode = wal; pragma synchronous = full; create table clicks (body)")

        def echo():
            while data := far.recv(4096):
                far.sendall(data)

        def once():
            db.execute("insert into clicks values (?)", ("x" * 300,))
            near.sendall(b"x" * 300)
            near.recv(4096)

        (echoing := threading.Thread(target=echo)).start()
        taken = [time.sleep(0.1) or timed(once) for _ in range(CLICKS)]
        near.shutdown(socket.SHUT_WR)
        echoing.join()
        return statistics.median(taken)


def clicks(folder, fake, count):
    """The median time from press to acknowledgement, and the daemon's memory after them."""
    table, env = fake.config("phone")
    rig = Rig(folder, table)
    config, rig.env = folder / "config.toml", rig.env | env
    config.write_text('notify = ["phone"]\n' + config.read_text())
    rig.command("status")
    ask_questions(rig, count)
    with rig.log() as log:
        code = pairing.new_code(log)
    with rig.daemon() as (process, _):
        fake.say("alice", code)
        fake.until(lambda: sum(bool(message.buttons) for message in fake.received("alice")) == count)
        questions = [message for message in fake.received("alice") if message.buttons]
        taken = [time.sleep(0.3) or timed(fake.press, question, 1, "alice") for question in questions]
        return statistics.median(taken), megabytes(process)


def measure(folder, scale):
    with Rig(folder / "alone").daemon() as (process, _):
        alone = megabytes(process)
    for platform in FAKES:
        with platform() as fake:
            click, memory = clicks(folder / fake.use, fake, max(1, int(CLICKS * scale)))
        bare, name = commit_and_round_trip(folder / fake.use), platform.__name__.removeprefix("Fake")
        yield ratio_row(
            f"{name} (a fake): click to acknowledgement", click, bare, "ms", "a commit and a round trip", 10
        )
        added = memory - alone
        yield Row(
            f"{name} (a fake): memory",
            f"+{added:.1f} MB",
            f"{alone:.0f} MB, none",
            f"+{MOST_MEGABYTES} MB",
            added <= MOST_MEGABYTES,
        )
