"""Which mail a code went out in, and the browsers that links have let in."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("codes", sa.Column("mail", sa.Text()))
    op.create_table(
        "new_browsers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("told_in", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name="pk_new_browsers"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_new_browsers_player_id"),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_new_browsers_game_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_new_browsers_player_id", "new_browsers", ["player_id"])
    op.create_index("ix_new_browsers_game_id", "new_browsers", ["game_id"])
