import os

import pytest

from turnpost.settings import SetupError, load_settings
from turnpost.store.database import Database

RELAY = {"SMTP_URL": "smtp://mail.club.test", "MAIL_FROM": "turns@club.test"}


@pytest.fixture
def load(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("TURNPOST_")]:
        monkeypatch.delenv(name)

    def load_with(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"TURNPOST_{name}", value)
        return load_settings()

    return load_with


def test_the_environment_wins_over_the_env_file_and_an_empty_value_is_unset(load, tmp_path):
    (tmp_path / ".env").write_text("TURNPOST_RATE_LIMIT=7\r\nTURNPOST_VACATION_DAYS=3\r\n")
    settings = load(RATE_LIMIT="9", SMTP_URL="")
    assert (settings.rate_limit, settings.vacation_days, settings.smtp) == (9, 3, None)
    assert settings.admin_token is None


def test_an_env_file_saved_on_windows_is_read_or_refused_with_the_cause(load, tmp_path):
    (tmp_path / ".env").write_text("TURNPOST_RATE_LIMIT=7\r\n", encoding="utf-8-sig")
    assert load().rate_limit == 7
    (tmp_path / ".env").write_text("TURNPOST_RATE_LIMIT=7\r\n", encoding="utf-16")
    with pytest.raises(SetupError, match="save it as UTF-8"):
        load()


def test_a_password_comes_from_its_own_setting_and_is_never_shown(load):
    url = "smtps://ann%40club.test:old@localhost"
    settings = load(**{**RELAY, "SMTP_URL": url}, SMTP_PASSWORD="p@ss/word")
    smtp = settings.smtp
    assert (smtp.user, smtp.password, smtp.port) == ("ann@club.test", "p@ss/word", 465)
    assert "p@ss" not in f"{settings!r} {smtp!r}"


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"DATABSE_URL": "x"}, "did you mean TURNPOST_DATABASE_URL"),
        ({"RATE_LIMIT": "many"}, "TURNPOST_RATE_LIMIT"),
        ({"ADMIN_TOKEN": "short"}, "TURNPOST_ADMIN_TOKEN"),
        ({"PUBLIC_URL": "club.test"}, "TURNPOST_PUBLIC_URL"),
        ({"SMTP_URL": "smtp://localhost"}, "TURNPOST_MAIL_FROM is required"),
        (RELAY, "TURNPOST_PUBLIC_URL is required"),
        ({**RELAY, "SMTP_URL": "smtp://me:sec/ret@host"}, "TURNPOST_SMTP_URL must be"),
        ({"IMAP_URL": "imaps://localhost"}, "TURNPOST_REPLY_ADDRESS is required"),
        ({"REPLY_ADDRESS": "a+b@club.test"}, "no + before the @"),
        ({"DATABASE_URL": "mysql://me:sec@host/db"}, "TURNPOST_DATABASE_URL must be"),
        ({"DATABASE_URL": "sqlite://"}, "TURNPOST_DATABASE_URL must be"),
    ],
)
def test_a_bad_setting_is_one_line_that_names_it(load, values, cause):
    with pytest.raises(SetupError) as raised:
        Database.of(load(**values))
    said = str(raised.value)
    assert cause in said and "\n" not in said and "sec" not in said


@pytest.fixture
def load_file(load, tmp_path, monkeypatch):
    """What it adds to the environment is gone afterwards."""
    monkeypatch.setattr(os, "environ", {"CLUB": "chess"})

    def load_text(text):
        (tmp_path / ".env").write_text(text)
        return load()

    return load_text


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("'a${b}c'", "a${b}c"),
        (" 'a${CLUB} #c' # mine", "a${CLUB} #c"),
        ("a$b", "a$b"),
        ('"${CLUB}-${EARLIER}"', "chess-${b}"),
        ("${b:-none}", "none"),
    ],
)
def test_single_quotes_keep_a_dollar(load_file, written, read):
    settings = load_file(f"EARLIER='${{b}}'\n# it's=\n\nexport TURNPOST_SMTP_PASSWORD={written}\n")
    assert settings.smtp_password.get_secret_value() == read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("TURNPOST_SMTP_PASSWORD=a${sec}c", "TURNPOST_SMTP_PASSWORD uses a variable that isn't"),
        ("A=1\n\nTURNPOST_SMTP_PASSWORD='sec'ret'\n", "line 3 isn't NAME=value"),
        ("SSL_CERT_FILE=missing.pem", "SSL_CERT_FILE: can't read missing.pem"),
    ],
)
def test_a_line_that_would_be_misread_is_refused(load_file, text, cause):
    with pytest.raises(SetupError, match=cause) as raised:
        load_file(text)
    assert "sec" not in str(raised.value)


def test_only_the_libraries_variables_are_passed_on_and_the_environment_wins(load_file):
    os.environ["PGUSER"] = "mine"
    load_file("PGUSER=other\nPGPASSWORD=word\nPYTHONPATH=.\nTURNPOST_SMTP_PASSWORD=word\n")
    assert (os.environ["PGUSER"], os.environ["PGPASSWORD"]) == ("mine", "word")
    assert not {"PYTHONPATH", "TURNPOST_SMTP_PASSWORD"} & os.environ.keys()
