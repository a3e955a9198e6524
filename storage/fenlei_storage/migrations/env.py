"""Runs the migrations on the connection that `fenlei_storage.schema` hands over."""

from alembic import context

from fenlei_storage.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()
