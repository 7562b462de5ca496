"""What plugins cost that are installed, and that no configuration names."""

from copy import copy
from functools import partial
from importlib.metadata import distributions

from .rig import Rig, in_turns, ratio_row

PLUGINS = 50
KINDS = ("source", "agent", "notify", "planner")


def install(site, count):
    """As pip leaves them. One that was imported would leave a file behind."""
    site.mkdir()
    for number in range(count):
        name = f"{KINDS[number % len(KINDS)]}_unused{number}"
        (info := site / f"autoloop_{name}-1.0.dist-info").mkdir()
        readme = "A line of its README.\n" * 100
        (info / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: autoloop_{name}\nVersion: 1.0\n\n{readme}"
        )
        (info / "entry_points.txt").write_text(f"[autoloop.plugins]\n{name} = autoloop_{name}\n")
        (site / f"autoloop_{name}.py").write_text(f"open({str(site / 'imported')!r}, 'w').close()\n")
    assert sum(len(found.entry_points) for found in distributions(path=[str(site)])) == count
    return site


def start(rig):
    with rig.daemon() as (_, took):
        return took


def measure(folder, scale):
    rigs, rounds = {"none": Rig(folder / "home")}, max(1, int(41 * scale))
    rigs["many"] = copy(rigs["none"])
    for name, count in (("none", 0), ("many", PLUGINS)):
        rigs[name].env = rigs[name].env | {"PYTHONPATH": str(install(folder / name, count))}
    for what, job in (("Daemon start", start), ("`status`", lambda rig: rig.command("status"))):
        times = in_turns(rounds, **{name: partial(job, rig) for name, rig in rigs.items()})
        title = f"{what}, with {PLUGINS} unconfigured plugins"
        yield ratio_row(title, times["many"], times["none"], "ms", "without them", 1.1)
    assert not (folder / "many/imported").exists(), "an unconfigured plugin was imported"
