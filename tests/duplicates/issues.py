"""Issues about an imaginary Go service, and a way to triage them in a row."""

from datetime import UTC, datetime, timedelta

from bot.builtin import settings_with
from bot.replay import PastIssue, replay
from bot.thread import Comment, Standing, Thread

START = datetime(2024, 1, 1, tzinfo=UTC)
NIL = "runtime error: invalid memory address or nil pointer dereference"
SERVER = ("web.(*Router).dispatch", "web.withAuth", "web.withLog", "web.withTrace", "web.(*Server).handle")
FORM = (
    "### What happened?\n\n{}\n\n### Steps to reproduce\n\nRun the server.\n\n### Version\n\nlatest\n\n### Logs\n\n{}"
)


def panic(message, *functions, prefix="", shift=0):
    lines = [f"panic: {message}", "", f"goroutine {7 + shift} [running]:"]
    for function in functions:
        file = f"{function.split('.')[0]}/{function.split('.')[-1].lower()}.go"
        lines += [f"example.com/shop/{function}(0xc000{shift:06x})", f"\t/src/shop/{file}:{len(file) + shift} +0x1d"]
    return "```\n" + "".join(f"{prefix}{line}\n" for line in lines) + "```\n"


CART = (NIL, "cart.(*Basket).Total", "cart.Checkout", *SERVER)
LOGIN = (NIL, "auth.(*Session).Renew", "auth.Login", *SERVER)


def issue(number, body, title="Crash", day=None, comments=(), **standing):
    created_at = START + timedelta(days=number if day is None else day)
    thread = Thread(number, title, body, created_at, "reporter", (), tuple(Comment(c, "reporter") for c in comments))
    return PastIssue(thread, Standing(number, title, created_at, **standing))


def verdicts(*issues, settings=None):
    return list(replay(issues, settings or settings_with()))


def shown(verdict):
    return [(suggestion.original.number, suggestion.relation) for suggestion in verdict.shown]
