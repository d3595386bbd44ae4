import re
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import available_timezones

from cronsim import CronSim, CronSimError
from pydantic import HttpUrl, PositiveInt, field_validator

from kotovec.config.section import Section

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def as_interval(when: str) -> timedelta | None:
    match = re.fullmatch(r"(\d{1,5}) ?([smhd])", when)
    return timedelta(seconds=int(match[1]) * _SECONDS[match[2]]) if match else None


class WorkerSettings(Section):
    """Where ingest, cleaning and tokenising run."""

    processes: PositiveInt | None = None
    """Empty uses every core."""
    dask: str | None = None
    """A Dask scheduler to use instead, such as tcp://head:8786. Its workers must have kotovec
    installed, and see the workspace and the corpora at the same paths."""


class ServeSettings(Section):
    """Schedules, and what unattended runs leave behind."""

    crawl: str | None = "0 * * * *"
    """When to crawl: a cron line, or an interval such as 30m or 6h. Empty is on demand only."""
    update: str | None = "30 3 * * *"
    """When to ingest the corpora and train on what is new, in the same form."""
    timezone: str | None = None
    """The cron lines' time zone, such as Asia/Tokyo. Empty is this machine's."""
    webhook: HttpUrl | None = None
    """An address to POST to when a run fails or crashes, or a version is rejected."""
    keep_runs_days: PositiveInt = 30
    """Days before the workspace's Prefect server forgets a run, with its logs and artifacts."""

    @field_validator("crawl", "update")
    @classmethod
    def _known_schedule(cls, when: str | None) -> str | None:
        if when is None or as_interval(when):
            return when
        # Prefect reads a sixth field differently from cron's other dialects.
        with suppress(CronSimError):
            if len(when.split()) == 5 and CronSim(when, datetime.now()):
                return when
        raise ValueError("give a cron line, such as '30 3 * * *', or an interval, such as 30m")

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in available_timezones():
            raise ValueError("name a time zone such as Asia/Tokyo or UTC")
        return name
