"""Five-field cron. cronsim never sees a zone: given one, it fires `*/30` twice in a repeated hour."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from ...model.errors import BadInput

_FIELD_SIZES = (60, 24, 31, 12, 7)


class Cron(NamedTuple):
    day_fields: str
    minutes: tuple[int, ...]

    def days(self, since: date) -> Iterator[date]:
        from cronsim import CronSim

        eve = datetime.combine(since, time()) - timedelta(seconds=1)
        return map(datetime.date, CronSim(f"0 0 {self.day_fields}", eve))


def read_cron(spec: str) -> Cron:
    from cronsim import CronSim, CronSimError

    fields = spec.split()
    if len(fields) != 5:
        raise BadInput(
            f"{spec[:40]!r} is not a schedule; use five cron fields (0 9 * * 1-5), "
            "@every 2h, @in 30m, @at 2027-03-12T16:00 or RRULE:FREQ=..."
        )
    try:
        parsed = CronSim(spec, datetime.min)
    except CronSimError as error:
        raise BadInput(
            f"{spec[:40]!r} has a {str(error).lower()}; "
            "give minute 0-59, hour 0-23, a day that the month has, month 1-12 and weekday 0-7"
        ) from None
    # Cron starts a step again with each hour, day or month, so `*/90` would quietly mean hourly.
    for field, size in zip(fields, _FIELD_SIZES, strict=True):
        if any(int(step) > size for step in re.findall("/([0-9]+)", field)):
            raise BadInput(
                f"the step in {field[:40]!r} is over {size}, which cron cannot count; "
                "use an interval, such as @every 90m"
            )
    minutes = sorted(hour * 60 + minute for hour in parsed.hours for minute in parsed.minutes)
    return Cron(" ".join(fields[2:]), tuple(minutes))
