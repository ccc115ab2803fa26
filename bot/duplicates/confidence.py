"""How sure a match is. Fitted weights give a probability; two rules hold it where a small repository can't judge."""

from dataclasses import dataclass
from math import exp
from operator import mul

from bot.duplicates.report import Print
from bot.duplicates.similarity import Likeness, Pair

SHOWN_FROM = 0.75
UNSUPPORTED_AT_MOST = 0.5
TELLING_DEPTH = 3
TELLING_TERMS = 3
HISTORY_FROM = 50
"""With fewer reports than this, a repository cannot say what is rare."""
COPIED = 0.9
"""From this likeness of their words, one report is a copy of the other."""

# How alike two messages' words must be, from 0 to 1.
SHARED_BY_A_REPEAT = 0.7
SAME_BUT_FOR_A_NAME = 0.5
AGREEING = 0.4


@dataclass(frozen=True, slots=True)
class Model:
    order: Likeness
    """Weights that put the best of an issue's candidates first."""
    odds: Likeness
    """Weights that, with `bias`, give the log odds that two issues are one bug."""
    bias: float

    def merit(self, pair: Pair) -> float:
        total: float = sum(map(mul, self.order, pair.likeness))
        return total

    def confidence(self, pair: Pair) -> float:
        chance = 1 / (1 + exp(-self.bias - sum(map(mul, self.odds, pair.likeness))))
        if is_repeat(pair):
            return max(chance, SHOWN_FROM)
        return chance if chance <= UNSUPPORTED_AT_MOST or is_supported(pair) else UNSUPPORTED_AT_MOST


def is_repeat(pair: Pair) -> bool:
    """The same trace again, as far as both pastes go. That is worth showing whatever the prose says.

    Once a repository has the history to judge by, this holds only for a deep trace that the issues are about, or
    for a copied report. The weights decide the rest.
    """
    own, other, likeness = pair.own, pair.other, pair.likeness
    depth = min(len(own.frames), len(other.frames))
    if own.kind != other.kind or own.frames[:depth] != other.frames[:depth] or (depth and own.site != other.site):
        return False
    if own.message != other.message and not (depth > 1 and likeness.terms >= SAME_BUT_FOR_A_NAME):
        return False
    if pair.known >= HISTORY_FROM and likeness.words < COPIED:
        return depth >= TELLING_DEPTH and not may_be_incidental(pair)
    if depth == 0:
        return len(own.terms) >= TELLING_TERMS and not likeness.symptom
    return depth > 1 or bool(own.message or own.kind)


def may_be_incidental(pair: Pair) -> bool:
    """Logs hold traces that the issue is not about, and a dump holds threads that only wait."""
    likeness = pair.likeness
    bystander = likeness.secondary or (likeness.crowded and not pair.own.message)
    return bool(likeness.symptom or bystander or likeness.terms_differ < SHARED_BY_A_REPEAT - 1)


def is_supported(pair: Pair) -> bool:
    """The traces themselves must agree: a rare message, or one place and no quarrel between the messages.

    Shared prose, a stock message and framework frames are what two unrelated reports have in common too.
    """
    likeness = pair.likeness
    messages_agree = likeness.terms > AGREEING
    rare_message = likeness.rare_message > 0.25 or (messages_agree and likeness.rare_terms > 0.5)
    one_place = fails_in(pair.own, pair.other) or fails_in(pair.other, pair.own)
    if pair.own.terms and pair.other.terms:
        return rare_message or (one_place and (messages_agree or likeness.frames > 0.7))
    return one_place and (likeness.frames > 0.2 or likeness.rare_site > 0.1)


def fails_in(crash: Print, other: Print) -> bool:
    """Inlining and lost symbols move a culprit by a frame or two, so `other` need only pass through it."""
    return bool(crash.site) and (crash.site == other.site or f"f:{crash.site[2:]}" in other.frames[:TELLING_DEPTH])
