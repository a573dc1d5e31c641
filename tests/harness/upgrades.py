"""Fixtures for moving to another database, and to a later release."""

import shutil
from pathlib import Path

import pytest

from turnpost.store import migrate


@pytest.fixture
def other_url(request, tmp_path, database_url):
    """An empty database of the kind that `database_url` isn't."""
    if database_url.startswith("sqlite"):
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path / 'other' / 'turnpost.db'}"


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """Makes this a later release, by one more migration with the given line as its work."""
    config = migrate.alembic_config()
    folder = shutil.copytree(config.get_main_option("script_location"), tmp_path / "migrations")
    config.set_main_option("script_location", str(folder))
    monkeypatch.setattr(migrate, "alembic_config", lambda: config)

    def add(work):
        head = migrate.ScriptDirectory.from_config(config).get_current_head()
        revision = f"{int(head) + 1:04}"
        Path(folder, "versions", f"{revision}.py").write_text(
            f"from alembic import op\nrevision, down_revision = {revision!r}, {head!r}\n"
            f"def upgrade():\n    {work}\n"
        )
        return head

    return add
