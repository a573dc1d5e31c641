"""Rated and public games, corrected results, and ratings."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    for name in ("rated", "public"):
        flag = sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        op.add_column("games", flag)
    op.add_column("games", sa.Column("correction", sa.JSON(none_as_null=True)))
    _index_where("public", "games", "status", "id")
    _index_where("former_players IS NOT NULL", "seats", "game_id", "number")
    op.create_table(
        "pools",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("rate_from", sa.BigInteger()),
        sa.PrimaryKeyConstraint("name", name="pk_pools"),
    )
    op.create_table(
        "rated_seats",
        *_of_player("rated_seats"),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("side", sa.Integer()),
        sa.Column("place", sa.Integer()),
        sa.Column("mu", sa.Float()),
        sa.Column("sigma", sa.Float()),
        sa.Column("games", sa.Integer()),
        sa.PrimaryKeyConstraint("pool", "number", "seat", name="pk_rated_seats"),
        sa.UniqueConstraint("game_id", "seat", name="uq_rated_seats_game_id_seat"),
    )
    columns = ["player_id", "pool", "number"]
    op.create_index("ix_rated_seats_player_id_pool_number", "rated_seats", columns)
    op.create_table(
        "ratings",
        *_of_player("ratings"),
        sa.Column("mu", sa.Float(), nullable=False),
        sa.Column("sigma", sa.Float(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("pool", "player_id", name="pk_ratings"),
    )


def _of_player(table: str) -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["pool"], ["pools.name"], name=f"fk_{table}_pool"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=f"fk_{table}_player_id"),
    ]


def _index_where(condition: str, table: str, *columns: str) -> None:
    where, name = sa.text(condition), "_".join(["ix", table, *columns])
    op.create_index(name, table, list(columns), postgresql_where=where, sqlite_where=where)
