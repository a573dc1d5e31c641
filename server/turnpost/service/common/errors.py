"""Why an act was turned down. Bad input is the engine's `Refusal`."""


class Denied(Exception):
    """The message is for the user."""


class NotSignedIn(Denied):
    pass


class Forbidden(Denied):
    pass


class NotFound(Denied):
    pass


class Conflict(Denied):
    """Not at this moment."""


class TooLarge(Denied):
    pass


class TooOften(Denied):
    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after
