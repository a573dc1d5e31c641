"""Players of a real `turnpost serve` process."""

import httpx

from tests.harness.club import HOLD, Caller
from tests.harness.processes import ADMIN_TOKEN


async def seated_pair(first, second):
    """Ann on one server and Bob on another, and a way to start games between them."""
    admin = Caller(first, ADMIN_TOKEN)
    seats = [{"name": name, "email": f"{name.lower()}@club.test"} for name in HOLD]
    tokens = [(await admin.post("/admin/players", seat))["token"] for seat in seats]

    async def start(**fields):
        made = await admin.post("/games", {"name": "G", "seats": seats, "seated": True, **fields})
        return f"/games/{made['id']}"

    return Caller(first, tokens[0]), Caller(second, tokens[1]), start


def client(process):
    return httpx.AsyncClient(base_url=process.url, timeout=60)
