"""Ids and secrets. Both are lower case, since mail systems may change a letter's case."""

import hashlib
import secrets
import time

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's: no i, l, o or u


def _spell(number: int, length: int) -> str:
    return "".join(_ALPHABET[number >> 5 * place & 31] for place in reversed(range(length)))


def new_id() -> str:
    """Sorts by age."""
    return _spell(time.time_ns() // 1000, 11) + new_secret(5)


def new_secret(length: int = 26) -> str:
    """Five bits to a character."""
    return _spell(secrets.randbits(5 * length), length)


def hashed(secret: str) -> str:
    """Secrets are random, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]
