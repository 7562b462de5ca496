"""Putting a compiled configuration in force, or keeping the last good one."""

from ..decide import limits, pausing
from ..model.card import Card
from ..model.config import Config
from ..model.facts import ConfigLoaded, ConfigRejected
from ..store import configs, holds
from ..store.log import Log
from . import jobs, rules, sending, steering
from .recording import clear, record

_CAUSE = "config"


def adopt(log: Log, digest: str, config: Config) -> None:
    with log.writing() as now:
        before = configs.loaded(log)
        if before == config and configs.file_state(log) == (digest, None):
            return
        log.append(ConfigLoaded(digest, config))
        clear(log, _CAUSE)
        jobs.follow_file(log, config)
        sending.follow_file(log, config)
        steering.free_unused_agents(log)
        for hold in holds.every(log):
            if hold.topic == "agent_missing":
                log.append(pausing.tried_now(hold, now))
            elif "limit" in hold.details:
                rule = rules.find(log, config, hold.details["rule"])
                record(log, [pausing.lifted(hold)] if limits.outdated(hold.details, config, rule) else [])


def reject(log: Log, digest: str, error: str) -> None:
    with log.writing():
        before = configs.file_state(log)
        if before == (digest, error):
            return
        log.append(ConfigRejected(digest, error))
        if before.error != error:
            clear(log, _CAUSE)
            record(log, [Card("config", {"error": error}, cause=_CAUSE, notify=configs.current(log).notify)])
