"""Alembic's entry point. `turnpost.store.migrate` hands it an open transaction."""

from alembic import context

from turnpost.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,  # SQLite alters a table by copying it
    transactional_ddl=True,
)
context.run_migrations()
