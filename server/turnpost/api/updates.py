"""Server-sent events."""

from turnpost.api.asking import routes

router = routes("Games")
