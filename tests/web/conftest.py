from tests.web.browser import chromium, site, visit  # noqa: F401
