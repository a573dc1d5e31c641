import shutil

import pytest
import trustme
from sqlalchemy import func, select, text

from tests.harness.postgres import Cluster
from turnpost.service.common import Server
from turnpost.settings import Settings, SetupError
from turnpost.store.asyncpg_pool import Prepared

NAME = Prepared(select(func.current_setting(text("'application_name'"))))


async def start(folder, url):
    """Gives the name under which Postgres knows it."""
    server = Server(Settings(data_dir=folder, database_url=url))
    try:
        await server.open()
        return (await server.db.fetch(NAME))[0][0]
    finally:
        await server.close()


@pytest.mark.parametrize(
    "query",
    [
        "connect_timeout=5",
        "connect_timeout=0",
        "keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5",
        "pgbouncer=true",
        "channel_binding=prefer&gssencmode=disable",
    ],
)
async def test_what_providers_add_is_taken(tmp_path, migrated_postgres_url, query):
    url = f"{migrated_postgres_url}?{query}&application_name=club"
    assert await start(tmp_path, url) == "club"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("colour=red", '"colour"'),
        ("statement_timeout=soon", '"statement_timeout"'),
        ("connect_timeout=soon", "connect_timeout must be"),
        ("sslmode=always", "sslmode"),
        ("gssencmode=require", "gssencmode"),
        ("sslrootcert=system&sslmode=require", "needs sslmode=verify-full"),
        ("sslrootcert=system&sslcert=missing.pem", "can't use sslcert"),
        ("sslrootcert=system", "SSL"),
    ],
)
async def test_a_bad_parameter_is_one_line_that_names_it(tmp_path, postgres_url, query, cause):
    with pytest.raises(SetupError) as raised:
        await start(tmp_path, f"{postgres_url.replace('@', ':secret@')}?{query}")
    said = str(raised.value)
    assert cause in said and "\n" not in said and "secret" not in said


@pytest.fixture
def tls_url(cluster, tmp_path):
    """Of a Postgres whose certificate is for localhost, and is signed by `authority.pem`."""
    authority, own = trustme.CA(), Cluster()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    data = own.folder / "data"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(data / "tls")
    (data / "tls").chmod(0o600)
    shutil.chown(data / "tls", data.owner())
    with (data / "postgresql.conf").open("a") as config:
        config.write("ssl = on\nssl_cert_file = 'tls'\nssl_key_file = 'tls'\n")
    yield own.start().new_database()
    own.remove()


async def test_the_systems_authorities_vouch_for_the_hosts_name(tmp_path, tls_url, monkeypatch):
    by_address = f"{tls_url}?sslrootcert=system&application_name=club"
    by_name = by_address.replace("127.0.0.1", "localhost")
    with pytest.raises(SetupError, match="certificate verify failed"):
        await start(tmp_path, by_name)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert await start(tmp_path, by_name) == "club"
    with pytest.raises(SetupError, match="mismatch"):
        await start(tmp_path, by_address)
