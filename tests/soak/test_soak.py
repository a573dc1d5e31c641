"""The short run, and proof that its checks can fail."""

from dataclasses import replace

from tests.mail.dovecot import needs_dovecot
from tests.soak import patches, players
from tests.soak.faults import Faults
from tests.soak.run import SHORT, Lane, soak

pytestmark = needs_dovecot


async def sabotaged(folder, sabotage, faults=(), **changes):
    """What a few duels under one kind of fault show, as a list of texts for each failed check."""
    lanes = [Lane(faults, 4)] if faults else []
    plan = replace(SHORT, lanes=lanes, kinds=[players.DUEL], kills=0, tables=3, cups=0)
    plan = replace(plan, patches=[*plan.patches, sabotage], **changes)
    return (await soak(plan, folder)).findings


async def test_nothing_is_lost_while_processes_postgres_connections_and_mail_fail(
    tmp_path, cluster
):
    ledger = await soak(SHORT, tmp_path)
    assert not ledger.findings, ledger.report()
    assert {kind.name for kind in ledger.games.values()} >= {kind.name for kind in players.KINDS}
    struck = ["Postgres restarts", "database hangs", "mail stalls", "mail server stops", "bounces"]
    for what in [
        "kills",
        *struck,
        "receipts",
        "replies",
        "uploads",
        "competitions",
        "mails",
        "timeouts put off by mail",
    ]:
        assert ledger.count[what], what


async def test_without_the_games_lock_two_commits_miss_each_other(tmp_path, cluster):
    findings = await sabotaged(tmp_path, patches.no_lock, tables=8, patience=12)
    assert any("every seat committed" in text for text in findings["stuck"]), findings


async def test_a_notice_that_is_marked_sent_first_is_lost(tmp_path, cluster):
    findings = await sabotaged(tmp_path, patches.marked_sent_first, [Faults.stop_mail] * 2)
    assert any("marked sent, but never arrived" in text for text in findings["mail"]), findings
    assert findings.keys() <= {"mail", "alerts"}


async def test_a_clock_that_runs_through_an_outage_costs_a_turn(tmp_path, cluster):
    findings = await sabotaged(tmp_path, patches.clocks_run_on, [Faults.kill_all], tables=0)
    assert findings.keys() == {"clocks", "told"}


async def test_a_clock_that_runs_while_mail_is_refused_costs_a_turn(tmp_path, cluster):
    fault = Faults.refuse_mail_past_a_deadline
    findings = await sabotaged(tmp_path, patches.no_extra_time, [fault], tables=0)
    assert findings.keys() == {"told"}


async def test_a_deadline_that_falls_while_the_mailbox_is_down_loses_a_reply(tmp_path, cluster):
    findings = await sabotaged(tmp_path, patches.no_hold, [Faults.stop_mailbox], tables=0)
    assert findings.keys() == {"replies"}
