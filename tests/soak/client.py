"""A client that does as the API asks: after a 503 or no answer, it sends the same again."""

import asyncio
import time

import httpx

MAX_TRIES = 1000
MAX_SECONDS = 300


class GaveUp(Exception):
    pass


class Client:
    def __init__(self, ports, ledger):
        self._ports, self._ledger = ports, ledger
        self._http = httpx.AsyncClient(timeout=60, verify=False, trust_env=False)

    async def close(self):
        await self._http.aclose()

    async def ask(self, dice, token, method, path, **options):
        """The first answer that is a success or a 409, from either API process."""
        give_up, headers = time.monotonic() + MAX_SECONDS, {"Authorization": f"Bearer {token}"}
        for tries in range(MAX_TRIES):
            url = f"http://127.0.0.1:{dice.choice(self._ports)}/api/v1{path}"
            try:
                answer = await self._http.request(method, url, headers=headers, **options)
            except httpx.TransportError:
                self._ledger.count["requests with no answer"] += 1
            else:
                if answer.is_success or answer.status_code == 409:
                    return answer
                self._note_failure(answer, f"{method} {path}")
            if time.monotonic() > give_up:
                break
            await asyncio.sleep(min(0.05 * (tries + 1), 1))
        raise GaveUp(f"{method} {path} never got through")

    def _note_failure(self, answer, request):
        text = f"{request} gave {answer.status_code}: {answer.text[:300]}"
        if answer.status_code < 500:
            raise GaveUp(text)
        if answer.status_code == 503 and answer.headers.get("Retry-After", "").isdigit():
            self._ledger.count["requests answered 503"] += 1
        else:
            self._ledger.find("answers", text)
