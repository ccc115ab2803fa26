"""How a name in a rule or a frame list matches a frame.

A name matches whole, from a boundary to the end, once vendor prefixes, versions and arguments are gone.
`*` stands for any text, except in Go's `(*T)`. A leading `^` allows no boundary but the start.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bot.traces.model import Frame

BOUNDARY = re.compile(r"[./\\#]|::|->")
WILDCARD = re.compile(r"(?<!\()\*|\*(?![\w\[.\]]*\)\.)")
# golang.org/x/sys@v0.1.0/unix, node_modules/.pnpm/vite@5.0.0/
AT_VERSION = re.compile(r"(?<=[^/@])@v?\d[^/]*")
# registry/src/index/tokio-1.35.0/src, gems/rack-3.0.8/lib
FOLDER_VERSION = re.compile(r"-\d+\.\d+\.\d[^/]*(?=/)")
# example.com/kv/v2.Open, gopkg.in/yaml.v3.Unmarshal
GO_MAJOR = re.compile(r"/v(?:[2-9]|[1-9]\d)(?=[/.])|(?<=\w)\.v\d+(?=[/.])")
# pkg/mod/github.com/!burnt!sushi/toml
GO_CAPITAL = re.compile(r"!([a-z])")
# main.init.0, main.init·1
GO_INIT = re.compile(r"(?<=\.init)[.·]\d+$")
# core::option::expect_failed::h0b3cb0f81eb6c032
RUST_HASH = re.compile(r"::h[0-9a-f]{16}\b")
# java.base/java.util.List.of, app//org.example.Main.main
JVM_LOADER = re.compile(r"^(?:[\w.@-]*/){1,2}(?=[a-z]\w*\.)")


def plain_function(frame: Frame, language: str) -> str:
    """The function without vendor prefix, version or arguments. Empty if the frame names none."""
    return _plain_function(frame.function, language) if frame.function else ""


def plain_file(frame: Frame, language: str) -> str:
    """The file with forward slashes and without versions. Empty if the frame names none."""
    return _plain_file(frame.file, language) if frame.file else ""


@lru_cache(maxsize=8192)
def _plain_function(name: str, language: str) -> str:
    name = _without_arguments(name.strip())
    if language == "go":
        name = without_type_arguments(name).replace("%2e", ".").rpartition("/vendor/")[2].removeprefix("vendor/")
        name = name.rpartition("/_workspace/src/")[2]
        return GO_INIT.sub("", GO_MAJOR.sub("", AT_VERSION.sub("", name)))
    if language == "rust":
        return RUST_HASH.sub("", name)
    return JVM_LOADER.sub("", name) if language == "jvm" else name


@lru_cache(maxsize=8192)
def _plain_file(name: str, language: str) -> str:
    name = AT_VERSION.sub("", name.strip().replace("\\", "/"))
    if language == "go":
        return GO_MAJOR.sub("", GO_CAPITAL.sub(lambda match: match[1].upper(), name))
    return FOLDER_VERSION.sub("", name)


def _without_arguments(name: str) -> str:
    """Drops a closing argument list; `operator()` and `<top (required)>` have none."""
    if not name.endswith(")") or name.endswith("operator()"):
        return name
    depth = 0
    for index in range(len(name) - 1, 0, -1):
        depth += (name[index] == ")") - (name[index] == "(")
        if depth == 0:
            return name if name[index - 1] in ". " else name[:index]
    return name


def without_type_arguments(name: str) -> str:
    """`cache.(*Map[go.shape.int]).Get` becomes `cache.(*Map).Get`."""
    start, end = name.find("["), name.rfind("]")
    return name[:start] + name[end + 1 :] if 0 < start < end else name


def holds_in_order(text: str, parts: Iterable[str], start: int = 0, end: int | None = None) -> bool:
    for part in parts:
        start = text.find(part, start, end)
        if start < 0:
            return False
        start += len(part)
    return True


def _starts(name: str) -> list[int]:
    return [0, *(boundary.end() for boundary in BOUNDARY.finditer(name))]


def _fits(name: str, parts: Sequence[str], starts: Iterable[int]) -> bool:
    """The earliest start leaves the most room, so no other is tried, and time stays linear."""
    end = len(name) - len(parts[-1])
    if not name.endswith(parts[-1]):
        return False
    start = next((start + len(parts[0]) for start in starts if name.startswith(parts[0], start)), None)
    return start is not None and start <= end and holds_in_order(name, parts[1:-1], start, end)


class NameSet:
    """Many patterns at once. Whole names and prefixes, which most are, cost the same however many there are."""

    def __init__(self, patterns: Iterable[str]) -> None:
        split = [(pattern.startswith("^"), WILDCARD.split(pattern.removeprefix("^"))) for pattern in patterns]
        self._empty = not split
        self._whole = {parts[0] for pinned, parts in split if pinned and len(parts) == 1}
        self._tails = {parts[0] for pinned, parts in split if not pinned and len(parts) == 1}
        self._heads = tuple(parts[0] for pinned, parts in split if pinned and parts[1:] == [""])
        self._inner = tuple(parts[0] for pinned, parts in split if not pinned and parts[1:] == [""])
        self._globs = [(pinned, max(parts, key=len), parts) for pinned, parts in split if parts[1:] not in ([], [""])]

    def matches(self, name: str | None) -> bool:
        if not name or self._empty:
            return False
        if name in self._whole or name.startswith(self._heads):
            return True
        starts = _starts(name)
        for start in starts:
            if name[start:] in self._tails or name.startswith(self._inner, start):
                return True
        for pinned, longest, parts in self._globs:
            if longest in name and _fits(name, parts, (0,) if pinned else starts):
                return True
        return False


class NamePattern:
    """One name from a settings file. It is made plain as the frame is, so a frame can be pasted as printed."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def matches_function(self, frame: Frame, language: str) -> bool:
        return _function_set(self.pattern, language).matches(plain_function(frame, language))

    def matches_file(self, frame: Frame, language: str) -> bool:
        return _file_set(self.pattern, language).matches(plain_file(frame, language))


@lru_cache(maxsize=4096)
def _function_set(pattern: str, language: str) -> NameSet:
    return NameSet([_plain_function(pattern, language)])


@lru_cache(maxsize=4096)
def _file_set(pattern: str, language: str) -> NameSet:
    """A leading slash is a boundary itself, and a vendored copy matches wherever it lies."""
    return NameSet([_plain_file(pattern, language).rpartition("/vendor/")[2].lstrip("/")])
