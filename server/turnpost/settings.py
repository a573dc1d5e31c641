"""Settings, from the environment or a `.env` file."""

import difflib
import ipaddress
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urlsplit

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from turnpost import env_file
from turnpost.engine.validation import cause_of

PREFIX = "TURNPOST_"
MEGABYTE = 1024 * 1024

_SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_IMAP_PORTS = {"imap": 143, "imaps": 993}
_CLIENT_SETTINGS = {"TURNPOST_URL", "TURNPOST_TOKEN"}
_FOR_LIBRARIES = ("SSL_CERT_", "FORWARDED_ALLOW_IPS", "PG")
"""How the names begin that OpenSSL, uvicorn and asyncpg look for in the environment."""


class SetupError(Exception):
    """The server can't start. The message is one line for whoever runs it."""


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str | None
    password: str | None = field(repr=False)
    folder: str

    @property
    def on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, extra="ignore")

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("turnpost"))
    database_url: SecretStr | None = None
    admin_token: SecretStr | None = Field(None, min_length=8)
    public_url: str | None = None
    listen_url: str = "http://127.0.0.1:8000"
    """Set by `turnpost serve` from its host and port. Other commands take the last one's."""

    smtp_url: SecretStr | None = None
    smtp_password: SecretStr | None = None
    smtp_connections: int = Field(5, ge=1, le=50)
    mail_from: str | None = None
    admin_email: str | None = None
    reply_address: str | None = None
    imap_url: SecretStr | None = None
    imap_password: SecretStr | None = None
    imap_poll_seconds: float = Field(30, gt=0)
    inbound_secret: SecretStr | None = Field(None, min_length=16)

    rate_limit: int = Field(1200, ge=0)
    open_sign_up: bool = False
    vacation_days: int = Field(21, ge=0, le=365)
    max_file_mb: int = Field(64, ge=1)
    keep_files: int | None = Field(None, ge=2)
    rules_seconds: float = Field(300, gt=0)
    judges_dir: Path | None = None
    private_webhooks: bool = False
    log_json: bool = False

    @property
    def base_url(self) -> str:
        """Where links in mail lead."""
        return (self.public_url or self.listen_url).rstrip("/")

    @property
    def maildir(self) -> Path:
        return self.data_dir / "mail"

    @property
    def judges_folder(self) -> Path:
        return (self.judges_dir or self.data_dir / "judges").expanduser().absolute()

    @property
    def private_paths(self) -> list[Path]:
        """What no judge may read, even inside a folder that it is given."""
        url = self.database_url.get_secret_value() if self.database_url else ""
        file = url.removeprefix("sqlite:///") if url.startswith("sqlite:///") else None
        database = [file + ending for ending in ("", "-wal", "-shm")] if file else []
        return [self.data_dir, *(Path(name).absolute() for name in (".env", *database))]

    @property
    def sender(self) -> str:
        return self.mail_from or "Turnpost <turnpost@localhost>"

    @property
    def smtp(self) -> MailServer | None:
        return _mail_server("SMTP_URL", self.smtp_url, self.smtp_password, _SMTP_PORTS)

    @property
    def imap(self) -> MailServer | None:
        return _mail_server("IMAP_URL", self.imap_url, self.imap_password, _IMAP_PORTS)

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("public_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in {"http", "https"} or not parts.hostname or parts.path.strip("/"):
                raise ValueError("must look like https://turns.club.example, with no path")
        return url

    @field_validator("mail_from", "admin_email", "reply_address")
    @classmethod
    def _mail_address(cls, text: str | None) -> str | None:
        if text is not None and not (text.isprintable() and all(parseaddr(text)[1].partition("@"))):
            raise ValueError("must be a mail address, such as turns@club.example")
        return text

    @field_validator("reply_address")
    @classmethod
    def _room_for_a_token(cls, address: str | None) -> str | None:
        address = address and parseaddr(address)[1]
        local = (address or "").partition("@")[0]
        if "+" in local or len(local) > 36:
            raise ValueError("needs at most 36 characters and no + before the @")
        return address

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.smtp and not self.mail_from:
            raise ValueError(f"{PREFIX}MAIL_FROM is required with {PREFIX}SMTP_URL")
        if self.smtp and not self.smtp.on_loopback and not self.public_url:
            raise ValueError(f"{PREFIX}PUBLIC_URL is required, so that links in mail work")
        if self.imap and not self.reply_address:
            raise ValueError(f"{PREFIX}REPLY_ADDRESS is required with {PREFIX}IMAP_URL")
        if self.inbound_secret and self.inbound_secret == self.admin_token:
            raise ValueError(f"{PREFIX}INBOUND_SECRET must differ from {PREFIX}ADMIN_TOKEN")
        return self


def load_settings() -> Settings:
    try:
        in_file = env_file.read(Path(".env"))
        _refuse_misspelt_names([*os.environ, *in_file])
        taken = {name.upper() for name, value in os.environ.items() if value}
        added = {name.upper(): value for name, value in in_file.items() if value}
        added = {name: value for name, value in added.items() if name not in taken}
        _pass_on_to_libraries(added)
        ours: dict[str, Any] = {
            name: added[key]
            for name in Settings.model_fields
            if (key := PREFIX + name.upper()) in added
        }
        return Settings(**ours)
    except env_file.BadLine as error:
        raise SetupError(f"can't read .env: {error}") from None
    except UnicodeDecodeError:
        raise SetupError("can't read .env; save it as UTF-8") from None
    except OSError as error:
        raise SetupError(f"can't read .env: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        name = "".join(f"{PREFIX}{str(part).upper()}: " for part in first["loc"])
        raise SetupError(name + cause_of(first)) from None


def _pass_on_to_libraries(values: dict[str, str]) -> None:
    # OpenSSL would pass over a file that it can't read, without a word.
    if (file := values.get("SSL_CERT_FILE")) and not os.access(file, os.R_OK):
        raise SetupError(f"SSL_CERT_FILE: can't read {file}")
    os.environ.update({name: values[name] for name in values if name.startswith(_FOR_LIBRARIES)})


def _refuse_misspelt_names(names: Iterable[str]) -> None:
    """A misspelt DATABASE_URL would otherwise start an empty server, without a word."""
    known = {PREFIX + name.upper() for name in Settings.model_fields} | _CLIENT_SETTINGS
    for name in names:
        if name.startswith(PREFIX) and name not in known:
            near = difflib.get_close_matches(name, known, n=1, cutoff=0.9)
            if near:
                raise SetupError(f"there is no setting {name}; did you mean {near[0]}?")


def _mail_server(
    setting: str, url: SecretStr | None, password: SecretStr | None, ports: dict[str, int]
) -> MailServer | None:
    if url is None:
        return None
    schemes = " or ".join(f"{scheme}://" for scheme in ports)
    wrong = ValueError(f"{PREFIX}{setting} must be {schemes} and then user:password@host:port")
    try:
        parts = urlsplit(url.get_secret_value())
        port = parts.port
    except ValueError:
        raise wrong from None
    if parts.scheme not in ports or not parts.hostname:
        raise wrong
    in_url = parts.password and unquote(parts.password)
    return MailServer(
        scheme=parts.scheme,
        host=parts.hostname,
        port=port or ports[parts.scheme],
        user=parts.username and unquote(parts.username),
        password=password.get_secret_value() if password else in_url,
        folder=unquote(parts.path.strip("/")) or "INBOX",
    )
