"""A fingerprint of the words of each mail that takes replies."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("codes", sa.Column("fingerprint", sa.LargeBinary()))
