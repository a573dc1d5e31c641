"""The club's maps and scenarios, by name."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "library",
        sa.Column("material_id", sa.Text(), nullable=False),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text()),
        sa.PrimaryKeyConstraint("material_id", name="pk_library"),
        sa.ForeignKeyConstraint(["material_id"], ["materials.id"], name="fk_library_material_id"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_library_player_id"),
        sa.UniqueConstraint("rules", "name_key", name="uq_library_rules_name_key"),
    )
