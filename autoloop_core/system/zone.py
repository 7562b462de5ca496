"""Time zones by name, and the machine's own."""

from zoneinfo import ZoneInfo, available_timezones

from ..model.errors import BadInput


def zone_named(name: str | None) -> str:
    """The zone's exact name, from one in any letter case. None is the machine's."""
    if name is None:
        import tzlocal

        try:
            return tzlocal.get_localzone_name() or "UTC"
        except (LookupError, ValueError, OSError):
            raise BadInput('this machine\'s zone has no name; set one, such as "Europe/Paris"') from None
    try:
        return ZoneInfo(name).key
    except (LookupError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in available_timezones()}
        if name.lower() in zones:
            return zones[name.lower()]
        raise BadInput(f'there is no zone `{name}`; use a name such as "Europe/Paris"') from None
