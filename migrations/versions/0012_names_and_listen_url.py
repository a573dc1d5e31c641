"""Whether a player has given their name, and where the server last listened."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("server", sa.Column("listen_url", sa.Text()))
    named = sa.Column("named", sa.Boolean(), nullable=False, server_default=sa.true())
    op.add_column("players", named)
    # A newcomer used to be named after their seat, and these are the seats' default names.
    op.execute(
        "UPDATE players SET named = false WHERE name LIKE 'Player _' OR name LIKE 'Player __'"
    )
