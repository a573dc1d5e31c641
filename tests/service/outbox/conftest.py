from tests.service.inbox.conftest import game, mails  # noqa: F401
