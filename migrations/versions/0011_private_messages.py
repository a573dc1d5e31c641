"""Private messages, one mail to a conversation, and what a reply address is about."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    allowed = sa.Column("private_messages", sa.Boolean(), nullable=False, server_default=sa.true())
    op.add_column("games", allowed)
    op.add_column("messages", sa.Column("readers", sa.Text()))
    op.add_column("messages", sa.Column("to_seats", JSON))
    op.add_column("messages", sa.Column("key", sa.Text()))
    op.add_column("codes", sa.Column("topic", JSON))
    op.create_table(
        "mailed_messages",
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("conversation", sa.Text(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", "player_id", "conversation", name="pk_mailed_messages"),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_mailed_messages_game_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_mailed_messages_player_id"),
    )
    # Until now one mail held the table's messages and the team's.
    for conversation in ("''", "team"):
        op.execute(
            "INSERT INTO mailed_messages (game_id, player_id, conversation, message_id) "
            f"SELECT game_id, player_id, {conversation}, mailed_message FROM seats WHERE "
            f"player_id IS NOT NULL AND mailed_message IS NOT NULL AND {conversation} IS NOT NULL"
        )
    op.drop_column("seats", "mailed_message")
