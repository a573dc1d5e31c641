"""Tables, connections and queries, the same on Postgres and SQLite."""
