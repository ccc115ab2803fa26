"""From an issue's crashes and words to its Report."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import blake2b

from bot.duplicates.report import Print, Report
from bot.duplicates.words import distinct, split
from bot.traces.model import Crash

MOST_CRASHES = 8
MOST_FRAMES = 30
MOST_TERMS = 24
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def describe(
    number: int,
    created_at: datetime,
    position: int,
    title: str,
    words: str,
    crashes: Sequence[Crash],
    symptoms: Collection[str] = (),
) -> Report:
    """`words` comes from `words_of`. `symptoms` holds the signatures that a symptom rule matched."""
    moment = (created_at.replace(tzinfo=created_at.tzinfo or UTC) - EPOCH) // timedelta(microseconds=1)
    prints = tuple(print_of(crash, crash.signature in symptoms) for crash in crashes[:MOST_CRASHES])
    heading = distinct(title, MOST_TERMS)
    text = tuple(dict.fromkeys((*heading, *words.split())))
    return Report(number, (moment, position), tuple(f"t:{word}" for word in heading), text, prints)


def print_of(crash: Crash, symptom: bool) -> Print:
    said = f"{crash.lead or ''} {crash.message or ''}"[:600]
    message = " ".join(split(said))
    frames = tuple(f"f:{name}" for name in dict.fromkeys(crash.path))[:MOST_FRAMES]
    file = (crash.culprit.file or "").replace("\\", "/").rpartition("/")[2] if crash.culprit else ""
    return Print(
        signature=crash.signature,
        language=crash.language,
        symptom=symptom or crash.generic,
        whole="w:" + digest(crash.type or "", message, *frames),
        kind=f"k:{crash.type}" if crash.type else "",
        message="m:" + digest(message) if message else "",
        site=f"s:{crash.site}" if crash.site else "",
        file=f"p:{file}" if file else "",
        line=f"l:{file}:{crash.culprit.line}" if file and crash.culprit and crash.culprit.line else "",
        terms=tuple(f"e:{word}" for word in distinct(said, MOST_TERMS)),
        frames=frames,
    )


def digest(*parts: str) -> str:
    return blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()
