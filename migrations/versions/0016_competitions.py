"""Competitions, with their entrants and matches."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("games", sa.Column("competition_id", sa.Text()))
    op.create_table(
        "competitions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("rounds", sa.Integer()),
        sa.Column("organiser_id", sa.Text()),
        sa.Column("ref_key", sa.Text()),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("shown_options", sa.JSON(), nullable=False),
        sa.Column("material_id", sa.Text()),
        sa.Column("clock", sa.JSON(), nullable=False),
        sa.Column("private_messages", sa.Boolean(), nullable=False),
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("due_at", TIME),
        sa.PrimaryKeyConstraint("id", name="pk_competitions"),
        sa.UniqueConstraint("ref_key", name="uq_competitions_ref_key"),
        _refers("competitions", "organiser_id", "players"),
        _refers("competitions", "material_id", "materials"),
    )
    _index_where("competitions", "due_at IS NOT NULL", "due_at")
    op.create_table(
        "entrants",
        sa.Column("competition_id", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("seed", sa.Integer()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("games_at_once", sa.Integer(), nullable=False),
        sa.Column("joined_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("competition_id", "player_id", name="pk_entrants"),
        _refers("entrants", "competition_id", "competitions", ondelete="CASCADE"),
        _refers("entrants", "player_id", "players"),
    )
    op.create_index("ix_entrants_player_id", "entrants", ["player_id"])
    op.create_table(
        "matches",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("competition_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("first_id", sa.Text(), nullable=False),
        sa.Column("second_id", sa.Text()),
        sa.Column("outcome", sa.Text()),
        sa.Column("walkover", sa.Boolean(), nullable=False),
        sa.Column("game_id", sa.Text()),
        sa.Column("decided_at", TIME),
        sa.Column("stuck_since", TIME),
        sa.PrimaryKeyConstraint("id", name="pk_matches"),
        sa.UniqueConstraint("competition_id", "key", name="uq_matches_competition_id_key"),
        sa.UniqueConstraint("game_id", name="uq_matches_game_id"),
        _refers("matches", "competition_id", "competitions", ondelete="CASCADE"),
        _refers("matches", "first_id", "players"),
        _refers("matches", "second_id", "players"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_matches_competition_id_decided_at", "matches", ["competition_id", "decided_at"]
    )
    _index_where("matches", "game_id IS NULL AND outcome IS NULL", "id")


def _refers(table: str, column: str, to: str, **options: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{to}.id"], name=f"fk_{table}_{column}", **options)


def _index_where(table: str, condition: str, column: str) -> None:
    where = sa.text(condition)
    op.create_index(
        f"ix_{table}_{column}", table, [column], postgresql_where=where, sqlite_where=where
    )
