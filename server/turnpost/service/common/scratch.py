"""The temporary folder, which can be full."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from turnpost.store.database import Unavailable


@contextmanager
def needing_room() -> Iterator[None]:
    """A full disk is no fault of a player or a judge. As with a full database, they try again."""
    try:
        yield
    except OSError as error:
        if error.errno in {errno.ENOSPC, errno.EDQUOT}:
            raise Unavailable("the temporary folder has no room") from error
        raise
