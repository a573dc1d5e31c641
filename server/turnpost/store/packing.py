"""How long text is stored. It imports no database, so that the pool's children can pack too."""

import zlib


def pack(text: str) -> bytes:
    return zlib.compress(text.encode(), 3)


def unpack(data: bytes) -> str:
    return zlib.decompress(data).decode()
