"""The mail that came, against what each game's journal says was due."""

import hashlib
from collections import Counter, defaultdict
from itertools import pairwise

from sqlalchemy import select

from tests.harness.club import Mail
from tests.soak.players import address
from turnpost.engine import Phase
from turnpost.engine.reports import report
from turnpost.store import tables


class Post:
    def __init__(self, notices, messages, ledger):
        self._ledger = ledger
        self._notices, self._copies = defaultdict(list), defaultdict(list)
        self._arrivals = {}
        for message in messages:
            key = message["Message-ID"].strip("<>").partition("@")[0]
            self._copies[key].append(Mail(message.envelope.raw))
            self._arrivals.setdefault(key, message.envelope.at)
        ledger.count["mails"] = len(self._copies)
        ledger.count["mails repeated"] = len(messages) - len(self._copies)
        for key in self._copies.keys() - {notice.key for notice in notices} - ledger.bounced.keys():
            ledger.find("mail", f"Message-ID {key} is no notice's")
        for notice in notices:
            self._notices[notice.game_id, notice.player_id].append(notice)
            if notice.state == "sent" and notice.key not in self._copies:
                ledger.find("mail", f"{_title(notice)} is marked sent, but never arrived")
            elif notice.state not in {"sent", "dropped"}:
                ledger.find("mail", f"{_title(notice)} is {notice.state}: {notice.last_error}")

    @classmethod
    async def collect(cls, connection, smtp, ledger):
        notices = await connection.execute(select(tables.outbox).order_by(tables.outbox.c.id))
        return cls(notices.all(), list(smtp.messages), ledger)

    def attachments(self, game):
        notices = [n for seat in game.seats for n in self._notices[game.id, seat.player_id]]
        return [file for mail in self._mails(notices) for file in mail.files.values()]

    def arrivals(self, game, seat, step, timeout):
        """When that step's turn mail came. A bounce undoes that if it was read by the timeout."""
        theirs = self._notices[game.id, seat.player_id]
        keys = [notice.key for notice in theirs if (notice.kind, notice.step) == ("turn", step)]
        keys += self._bounced_after(game, timeout)
        return [self._arrivals[key] for key in keys if key in self._arrivals]

    def check(self, game, journal, rules):
        for seat in game.seats:
            if not seat.bot:
                notices = self._notices[game.id, seat.player_id]
                problems = [
                    *_unqueued_or_doubled(game, journal, seat, notices),
                    *self._dropped_for_nothing(notices),
                    *self._untold(game, journal, rules, seat, notices),
                    *self._misdirected(seat, notices),
                ]
                for text in problems:
                    self._ledger.find("mail", f"game {game.id}, {seat.name}: {text}")
        if game.rules == "judge":
            for seat in game.seats:
                mails = self._mails(self._notices[game.id, seat.player_id])
                names = {name for mail in mails for name in mail.files if "report" in name}
                if names != {f"report-{seat.number}.txt"}:
                    self._ledger.find("mail", f"game {game.id}: {seat.name} got {names}")
        if game.rules == "relay":
            sent = {receipt.digest for receipt in self._ledger.receipts[game.id]}
            mailed = {hashlib.sha256(file).hexdigest() for file in self.attachments(game)}
            notices = [n for seat in game.seats for n in self._notices[game.id, seat.player_id]]
            linked = sum(bool(notice.data.get("link_only")) for notice in notices)
            if mailed - sent or len(sent - mailed) > linked:
                self._ledger.find("mail", f"game {game.id}: the mailed files aren't those uploaded")

    def _dropped_for_nothing(self, notices):
        for at, notice in enumerate(notices):
            if notice.state == "dropped":
                self._ledger.count["notices overtaken"] += 1
                later = [one for one in notices[at + 1 :] if one.kind in {"turn", "end"}]
                if notice.kind not in {"turn", "pairing"} or not self._mails(later):
                    yield f"{_title(notice)} was dropped, with no later mail in its place"

    def _untold(self, game, journal, rules, seat, notices):
        """Each event must be in the words of a mail of its step or a later one."""
        texts = [(n.step, _flat(mail.text)) for n in notices for mail in self._mails([n])]
        for key in self._bounced_after(game, game.finished_at.timestamp()):
            texts.append((1, _flat(self._copies[key][0].text)))
        for entry in journal:
            for event in report(rules, entry.events, seat.number, routine=False):
                words = _flat(event["text"])
                if not any(step > entry.step and words in text for step, text in texts):
                    yield f"no mail tells of step {entry.step}: {words}"

    def _misdirected(self, seat, notices):
        for mail in self._mails(notices):
            if mail.to != address(seat.name):
                yield f"{mail.subject!r} went to {mail.to}"

    def _bounced_after(self, game, moment):
        """The server had to take these mails for delivered at that moment."""
        bounced = self._ledger.bounced.items()
        return [key for key, (name, read_at) in bounced if name == game.name and read_at > moment]

    def _mails(self, notices):
        return [mail for notice in notices for mail in self._copies.get(notice.key, ())]


def _unqueued_or_doubled(game, journal, seat, notices):
    queued = Counter((notice.kind, notice.step) for notice in notices if notice.kind != "news")
    due = {("end", game.step)}
    if seat.player_id != game.host_id:
        due.add(("pairing" if game.competition_id else "invitation", 0))
    for before, entry in pairwise([None, *journal]):
        actors = entry.phase.actors if isinstance(entry.phase, Phase) else ()
        goes_on_alone = before is not None and before.phase.actors == actors == (seat.number,)
        if entry.opens and seat.number in actors and not goes_on_alone:
            due.add(("turn", entry.opens))
    for kind, step in sorted(due - queued.keys()):
        yield f"the {kind} mail of step {step} was never queued"
    for (kind, step), times in queued.items():
        if times > 1:
            yield f"the {kind} mail of step {step} has {times} Message-IDs"


def _title(notice):
    return f"the {notice.kind} mail {notice.id}"


def _flat(text):
    return " ".join(text.split())
