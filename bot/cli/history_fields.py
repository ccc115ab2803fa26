"""One record of a history, in this project's spelling, `gh`'s or the REST API's."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime

from bot.replay import PastIssue
from bot.thread import Comment, Standing, Thread

Record = Mapping[str, object]
LARGEST_NUMBER = 2**53


class FieldError(Exception):
    """Says which field is wrong and what it should be."""


def past_issue(value: object) -> PastIssue | None:
    """None for a pull request, which the REST API lists among the issues."""
    record = as_record(value, "an issue")
    if record.get("pull_request"):
        return None
    number, created_at = whole_number(record, "number"), date(record, "created_at", "createdAt")
    if number is None or created_at is None or "body" not in record:
        missing = "number" if number is None else "created_at" if created_at is None else "body"
        raise FieldError(f"`{missing}` is missing. With `gh`, ask for `--json number,title,body,createdAt`.")
    title, body = text(record, "title") or "", text(record, "body") or ""
    thread = Thread(number, title, body, created_at, author(record), labels(record), comments(record))
    return PastIssue(thread, standing(record, number, title, created_at))


def standing(record: Record, number: int, title: str, created_at: datetime) -> Standing:
    """`gh` writes states in capitals, and an open issue's reason as an empty string."""
    state = (text(record, "state") or "open").lower()
    if state not in ("open", "closed"):
        raise wrong("state", "`open` or `closed`", state)
    fixed = record.get("fixed")
    if not isinstance(fixed, bool | None):
        raise wrong("fixed", "true or false", fixed)
    reason = (text(record, "state_reason", "stateReason") or "").lower() or None
    closed_at, original = date(record, "closed_at", "closedAt"), whole_number(record, "duplicate_of", "duplicateOf")
    return Standing(number, title, created_at, state, reason, closed_at, bool(fixed), original)


def comments(record: Record) -> tuple[Comment, ...]:
    """The REST API gives a count in place of the list."""
    if isinstance(record.get("comments"), int):
        return ()
    found = []
    for place, item in enumerate(items(record, "comments"), 1):
        try:
            post = as_record(item, "a comment")
            found.append(Comment(text(post, "body") or "", author(post), None, date(post, "created_at", "createdAt")))
        except FieldError as error:
            raise FieldError(f"comment {place}: {error}") from error
    return tuple(found)


def labels(record: Record) -> tuple[str, ...]:
    names = (text(item, "name") if isinstance(item, dict) else item for item in items(record, "labels"))
    return tuple(text({"labels": name}, "labels") or "" for name in names)


def author(record: Record) -> str | None:
    """`gh` writes the App that GitHub calls `renovate[bot]` as `app/renovate`."""
    user = field(record, "author", "user")
    login = text(user, "login") if isinstance(user, dict) else text(record, "author", "user")
    return f"{login.removeprefix('app/')}[bot]" if login and login.startswith("app/") else login or None


def as_record(value: object, what: str) -> Record:
    if not isinstance(value, dict):
        raise FieldError(f"{what} must be a JSON object, not {shown(value)}.")
    return value


def field(record: Record, name: str, other_name: str = "") -> object:
    value = record.get(name)
    return record.get(other_name) if value is None and other_name else value


def text(record: Record, name: str, other_name: str = "") -> str | None:
    value = field(record, name, other_name)
    if value is None or isinstance(value, str):
        return value
    raise wrong(name, "text", value)


def items(record: Record, name: str) -> list[object]:
    value = record.get(name)
    if value is None or isinstance(value, list):
        return value or []
    raise wrong(name, "a list", value)


def whole_number(record: Record, name: str, other_name: str = "") -> int | None:
    """Tools that pass JSON through a table write 12 as 12.0 or "12", and null as NaN."""
    value = field(record, name, other_name)
    if value is None or value == "" or value != value:
        return None
    if isinstance(value, str) and value.isdecimal() and len(value) < 17:
        value = int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < LARGEST_NUMBER and value % 1 == 0:
        return int(value)
    raise wrong(name, "an issue's number", value)


def date(record: Record, name: str, other_name: str = "") -> datetime | None:
    """ISO 8601 only, since 01/02/2024 is two dates. Without an offset it is UTC. `gh` writes no date as year 1."""
    value = field(record, name, other_name)
    if value is None or value == "":
        return None
    try:
        moment = datetime.fromisoformat(value.strip().upper() if isinstance(value, str) else "")
        return None if moment.year == 1 else moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise wrong(name, "a date such as 2024-05-31T09:30:00Z", value) from None


def wrong(name: str, expected: str, value: object) -> FieldError:
    return FieldError(f"`{name}` must be {expected}, not {shown(value)}.")


def shown(value: object) -> str:
    """Short, and in ASCII so that no escape code reaches the terminal."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    printed = json.dumps(value)
    return printed if len(printed) <= 40 else f"{printed[:40]}..."
