"""What every part of the service needs. The names that nearly every file uses are here too."""

from turnpost.service.common.access import ADMIN, Caller
from turnpost.service.common.errors import (
    Conflict,
    Denied,
    Forbidden,
    NotFound,
    NotSignedIn,
    TooLarge,
    TooOften,
)
from turnpost.service.common.server import Server
