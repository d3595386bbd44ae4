"""Reads HTTP headers, and keeps those that make the next request conditional."""

import time
from email.utils import mktime_tz, parsedate_tz

from scrapy.http import Response

from kotovec.tasks.crawl.messages import Visit


def conditions(visit: Visit) -> dict[str, str]:
    headers = {"If-None-Match": visit.etag, "If-Modified-Since": visit.last_modified}
    return {name: value for name, value in headers.items() if value}


def keep_validators(visit: Visit, response: Response) -> None:
    modified = header(response, "Last-Modified")
    served_at = http_time(header(response, "Date")) or int(time.time())
    # A page that was served in the second of its last change may change again under that date.
    is_settled = (http_time(modified) or served_at) < served_at
    visit.last_modified = modified if is_settled else None
    visit.etag = etag if (etag := header(response, "ETag")).isascii() else None


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace").strip()


def http_time(text: str) -> int | None:
    try:
        return mktime_tz(parts) if (parts := parsedate_tz(text)) else None
    except (OverflowError, ValueError):
        return None
