"""Mail that comes in."""

from turnpost.api.asking import routes

router = routes("Admin: mail", "/admin/mail")
