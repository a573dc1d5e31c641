"""Mail in and out. Nothing here knows of the database or of games."""
