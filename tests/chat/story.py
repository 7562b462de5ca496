"""What every chat route must carry, through the real daemon."""

import json

from tests.support.world import ASK

LOOPS = '[loops]\npermissions = "full"\nmin_interval = "1s"\n'


def script(home, **step):
    (home.calls_folder / "script.json").write_text(json.dumps(step))


def tell_the_story(home, route, answer=None):
    """A loop is planned, confirmed and fired by its schedule; it asks, is answered and is stopped."""
    script(
        home,
        runs={"r1": {"report": {"outcome": "ask", "ask": ASK}}},
        report={"outcome": "nothing"},
        answered={"report": {"outcome": "done", "summary": "The table is dropped."}},
    )
    route.say("/loop every 5 seconds check the staging database")
    route.expect("Plan for j1")
    assert home.view("status")["live_loops"] == 0
    route.say("yes")
    route.expect("Made j1")
    route.expect(r"Keep or drop the table")
    (answer or (lambda: route.say("2")))()
    route.expect("The table is dropped")
    route.say("stop it")
    route.expect("is archived")
    resumed = next(run for run in home.view("runs") if run["purpose"] == "answer")
    assert resumed["conversation"] == home.view("runs")[-1]["conversation"]
    assert home.call(resumed["id"])["input"]["answer"]["answer"] == "drop"
    assert home.json("job", "list") == [] and home.run("verify")
