"""The admin's care of the server."""

from turnpost.api.asking import routes

router = routes("Admin: server", "/admin")
