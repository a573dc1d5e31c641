import pytest
import typer
from typer.testing import CliRunner

from tests.harness.postfix import Postfix, needs_postfix
from tests.harness.processes import free_port
from tests.mail.dovecot import Dovecot, needs_dovecot
from tests.mail.replies import ADDRESS, HEADERS
from tests.mail.smtp_server import SmtpServer
from turnpost.cli.mail import check


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(check)

    def run(*arguments, **settings):
        settings |= {"data_dir": str(tmp_path), "mail_from": ADDRESS, "reply_address": ADDRESS}
        env = {f"TURNPOST_{name.upper()}": value for name, value in settings.items()}
        return CliRunner().invoke(app, arguments, env=env, catch_exceptions=False)

    return run


def test_with_no_servers_it_says_where_mail_goes(run, tmp_path):
    result = run()
    assert result.exit_code == 0
    assert str(tmp_path / "mail") in result.output
    assert "turnpost mail receive" in result.output


@needs_dovecot
def test_it_tries_both_servers_and_sends_only_when_asked(run):
    with SmtpServer() as smtp, Dovecot() as dovecot:
        dovecot.deliver(HEADERS + b"\r\npass\r\n")
        result = run(smtp_url=smtp.url, imap_url=dovecot.url)
        assert (result.exit_code, smtp.messages, dovecot.flags()) == (0, [], [set()])
        assert "replies waiting: 1" in result.output
        assert run("--to", "ann@example.org", smtp_url=smtp.url).exit_code == 0
        assert len(smtp.to("ann@example.org")) == 1


def test_each_fault_is_explained_with_its_remedy(run):
    with SmtpServer(login=("turns", "secret")) as smtp:
        result = run(
            smtp_url=f"smtp://127.0.0.1:{smtp.port}",
            imap_url=f"imap://turns:secret@127.0.0.1:{free_port()}",
        )
    assert result.exit_code == 1
    assert "TURNPOST_SMTP_URL has a user and password" in result.output
    assert "the port in TURNPOST_IMAP_URL" in result.output
    assert "secret" not in result.output


def test_a_mistyped_recipient_is_a_finding(run):
    result = run("--to", "ann")
    assert result.exit_code == 1
    assert "'ann' is not a mail address" in result.output


@needs_postfix
def test_a_postfix_that_will_not_relay_is_found_out(run):
    with Postfix() as postfix:
        assert run(smtp_url=postfix.url).exit_code == 0
        postfix.configure(
            mynetworks="192.0.2.1", smtpd_relay_restrictions="reject_unauth_destination"
        )
        result = run(smtp_url=postfix.url)
    assert result.exit_code == 1
    assert "554 5.7.1" in result.output
