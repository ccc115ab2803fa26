"""Bringing one issue into line with its verdict, as far as its state, the mode and people's choices allow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace

from sqlalchemy import Connection

from bot.comment import render
from bot.github import Issue, IssueComment, LabelEvent, NotFound
from bot.service import plan
from bot.service.commands import Answer
from bot.service.context import steadily
from bot.service.plan import React, Write
from bot.service.writing import Hand
from bot.store import decisions, repositories
from bot.store import memory as memories
from bot.store.decisions import Outcome
from bot.store.memory import CommandRow
from bot.verdict import Verdict


@dataclass
class Settlement:
    hand: Hand
    issue: Issue
    own: Sequence[IssueComment]
    commands: Sequence[CommandRow]
    verdict: Verdict
    answer: Answer | None
    settings_unknown: bool
    withdraw: bool

    async def carry_out(self) -> None:
        if reason := self.reason_to_keep_still():
            await self.record("shadow" if self.mode == "shadow" else "silent", reason)
        elif self.issue.state != "open" or self.issue.locked:
            await self.withdraw_if_need_be()
        else:
            await self.write()

    @property
    def mode(self) -> str:
        return self.verdict.findings.settings.mode

    def reason_to_keep_still(self) -> str | None:
        if self.settings_unknown:
            return "The settings file is broken, and there is no earlier good one."
        if self.mode in ("off", "shadow"):
            return self.verdict.silence or "The settings say `mode: shadow`."
        return "The repository is archived." if self.hand.place.row.archived else None

    def reason_not_to_comment(self) -> str | None:
        if self.hand.memory.removed_id is not None:
            return "A person removed the bot's comment."
        return None if self.hand.memory.engaged else "The trace was here before the bot, and nobody has asked about it."

    def wanted_comment(self) -> str | None:
        """Where the bot may not speak by itself, it still answers a command, once."""
        if not self.reason_not_to_comment():
            return self.verdict.comment
        if self.answer and (self.answer.owed or self.own) and self.mode == "comment":
            nothing = Verdict(replace(self.verdict.findings, sightings=()))
            return render(nothing, self.hand.place.home, self.answer.markdown)
        return None

    async def write(self) -> None:
        """The comment first: it is what the reporter is waiting for."""
        wanted, quotes = self.wanted_comment(), plan.quotes_in(self.verdict, self.answer)
        comment = plan.comment_writes(wanted, self.own, self.hand.memory)
        if self.own and not comment:
            await self.hand.remember(replace(self.hand.memory, quotes=quotes))
        owed = [row for row in self.commands if not row.acknowledged]
        reactions = {row.comment_id: "confused" if row.verb == "help" else "+1" for row in owed}
        writes = [*comment, *await self.label_writes(), *(React(*reaction) for reaction in reactions.items())]
        await self.hand.make(writes, quotes)
        labelled = any(state == "added" for state in self.hand.memory.labels.values())
        reason = self.verdict.silence or self.reason_not_to_comment()
        await self.record("commented" if not reason else "labelled" if labelled else "silent", reason, owed)

    async def withdraw_if_need_be(self) -> None:
        """With no memory of what the comment quotes, the loss of every crash is the sign."""
        findings, memory = self.verdict.findings, self.hand.memory
        emptied = not (memory.quotes or findings.sightings or findings.dropped or self.answer)
        if self.own and (self.withdraw or emptied):
            wanted, quotes = self.wanted_comment(), plan.quotes_in(self.verdict, self.answer)
            await self.hand.make(plan.comment_writes(wanted, self.own, memory), quotes)
            await self.hand.remember(replace(self.hand.memory, quotes=quotes if wanted else {}))
            await self.record("commented" if wanted else "silent", None if wanted else "Its quoted text was removed.")
        elif not self.own and not memory.labels:
            await self.record("silent", f"The issue is {'locked' if self.issue.locked else 'closed'}.")

    async def label_writes(self) -> list[Write]:
        memory, present = self.hand.memory, {name.lower() for name in self.issue.labels}
        wanted = [name for name in self.verdict.labels if memory.engaged or name.lower() in present]
        standard = {name.lower() for name in astuple(self.verdict.findings.settings.labels) if name}
        if names := plan.labels_in_question({name.lower() for name in wanted}, present, memory, standard):
            login = await self.hand.place.context.login()
            states = plan.label_states(memory, present, names, await self.label_events(), login)
            await self.hand.remember(replace(memory, labels=states))
        return plan.label_writes(wanted, self.issue.labels, self.hand.memory)

    async def label_events(self) -> Sequence[LabelEvent]:
        """A new issue has no past to ask about. On a server without this endpoint, memory alone decides."""
        hand = self.hand
        if not (hand.job.opened and hand.place.context.remembers and not hand.memory.labels and not self.own):
            with suppress(NotFound):
                return await steadily(hand.place.api.label_events, self.issue.number)
        return ()

    async def record(self, outcome: Outcome, reason: str | None, acknowledged: Sequence[CommandRow] = ()) -> None:
        key = self.hand.place.id, self.issue.number

        def save(connection: Connection) -> None:
            repositories.hold(connection, key[0])
            memories.keep_commands(connection, *key, (replace(row, acknowledged=True) for row in acknowledged))
            decisions.record(connection, *key, self.verdict, outcome, reason)

        await self.hand.place.context.threads.write(save)
