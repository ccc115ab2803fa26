"""The languages. Each is a module here with a `LANGUAGE`, and a file under config/frames/."""

from functools import cache
from importlib import import_module

from bot.traces.language import Language

LANGUAGES = ("go", "python", "jvm", "javascript", "rust", "dotnet", "ruby", "php", "native", "lua")


@cache
def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


@cache
def _all() -> list[Language]:
    return [language_named(name) for name in LANGUAGES]


def hinted_in(text: str) -> list[Language]:
    """The languages that may have a trace in `text`."""
    return [language for language in _all() if any(map(text.__contains__, language.hints))]
