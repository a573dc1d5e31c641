"""Webhooks."""

from turnpost.api.asking import routes

router = routes("Webhooks")
