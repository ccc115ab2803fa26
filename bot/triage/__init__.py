"""From a thread to a Verdict, in two steps so that a caller can store the crashes before it looks for duplicates."""

from bot.triage.decide import decide, triage_alone
from bot.triage.examine import examine, findings_of

__all__ = ["decide", "examine", "findings_of", "triage_alone"]
