"""How sure a match is. Fitted weights give a probability; two rules hold it where a small repository can't judge."""

from dataclasses import dataclass
from math import exp
from operator import mul

from bot.duplicates.similarity import Likeness, Pair

SHOWN_FROM = 0.75
UNSUPPORTED_AT_MOST = 0.5
TELLING_DEPTH = 3
TELLING_TERMS = 3
SYMPTOM_IS_NEWS_UP_TO = 2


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
    """The same trace again, as far as both pastes go. That is always worth showing, whatever the prose says.

    A shallow trace counts only while its message has never come from elsewhere, and a symptom until it is common.
    """
    own, other = pair.own, pair.other
    depth = min(len(own.frames), len(other.frames))
    if own.message != other.message or own.kind != other.kind or own.frames[:depth] != other.frames[:depth]:
        return False
    if own.symptom or other.symptom:
        return depth > 0 and own.whole == other.whole and pair.copies <= SYMPTOM_IS_NEWS_UP_TO
    if depth >= TELLING_DEPTH:
        return own.site == other.site
    return own.whole == other.whole and not pair.variants and (depth > 0 or len(own.terms) >= TELLING_TERMS)


def is_supported(pair: Pair) -> bool:
    """The traces themselves must agree: a rare message, or one place and no quarrel between the messages.

    Shared prose, a stock message and framework frames are what two unrelated reports have in common too.
    """
    own, other, likeness = pair.own, pair.other, pair.likeness
    if likeness.rare_message > 0.5 or (likeness.rare_terms > 0.5 and likeness.terms > 0.3):
        return True
    one_place = bool(own.site and other.site) and (
        as_frame(own.site) in other.frames[:FRAMES_NEAR] or as_frame(other.site) in own.frames[:FRAMES_NEAR]
    )
    return (one_place or own.site == other.site != "") and (likeness.terms_differ > -0.8 or likeness.frames > 0.7)


FRAMES_NEAR = 3


def as_frame(site: str) -> str:
    return f"f:{site[2:]}"
