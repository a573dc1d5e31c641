"""The alert that a game's rules fail is about the game, and no longer names its step."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    connection = op.get_bind()
    found = sa.text("SELECT subject FROM alerts WHERE subject LIKE 'game % step %'")
    rename = sa.text("UPDATE alerts SET subject = :new WHERE subject = :old")
    renamed = {old.partition(" step ")[0]: old for old in connection.scalars(found)}
    for new, old in renamed.items():
        connection.execute(rename, {"new": new, "old": old})
