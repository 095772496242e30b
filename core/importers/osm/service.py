"""One of the maps' web services, asked within its usage policy."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from time import monotonic
from typing import Any

import aiohttp

from core.errors import DinecastError
from core.places.fields import tidy
from core.settings import Settings

LARGEST_REPLY_BYTES = 64 << 20
BACK_OFF_S = 30  # what Overpass asks for after a 429 or a 406
LONGEST_WAIT_S = 120  # past this, nobody is kept waiting for a service that says "later"
TRIES = 3  # of a service that is busy

Sleep = Callable[[float], Awaitable[object]]


class MapError(DinecastError):
    """A map service gave no usable answer."""


class BusyError(MapError):
    """It may answer after a rest."""


class TooLargeError(MapError):
    """It may answer a smaller question."""


def user_agent(settings: Settings) -> str:
    return f"Dinecast/{version('dinecast')} (Discord bot; {tidy(settings.contact) or 'self-hosted'})"


class Service:
    """One request at a time, with a gap between them and a longer one when the service is busy."""

    def __init__(self, name: str, url: str, agent: str, sleep: Sleep, gap_s: float, timeout_s: float) -> None:
        self.url = url
        self.failures = 0
        """Since its last usable answer."""
        self._name, self._agent, self._sleep = name, agent, sleep
        self._gap_s, self._timeout_s = gap_s, timeout_s
        self._turn = asyncio.Lock()
        self._free_at = 0.0

    @property
    def wait_s(self) -> float:
        """Until it may be asked again."""
        return max(0, self._free_at - monotonic())

    async def ask(self, method: str, **request: Any) -> bytes:
        async with self._turn:
            if (wait_s := self.wait_s) > LONGEST_WAIT_S:
                raise self._busy()
            if wait_s:
                await self._sleep(wait_s)
            return await self._send(method, request)

    def _busy(self) -> BusyError:
        return BusyError(f"{self._name} is busy.")

    async def _send(self, method: str, request: dict[str, Any]) -> bytes:
        rest_s = self._gap_s
        timeout = aiohttp.ClientTimeout(self._timeout_s, sock_connect=15)
        try:
            async with (
                aiohttp.ClientSession(headers={"User-Agent": self._agent}, timeout=timeout) as session,
                session.request(method, self.url, **request) as response,
            ):
                if response.status in (406, 429, 502, 503, 504):
                    asked = response.headers.get("Retry-After", "")
                    rest_s = max(BACK_OFF_S, int(asked) if asked.isdecimal() else 0)
                    raise self._busy()
                if response.status != 200:
                    raise MapError(f"{self._name} refused the request, with HTTP {response.status}.")
                reply = bytearray()
                async for chunk in response.content.iter_any():
                    reply += chunk
                    if len(reply) > LARGEST_REPLY_BYTES:
                        raise TooLargeError(f"{self._name}'s reply is over {LARGEST_REPLY_BYTES >> 20} MB.")
                return bytes(reply)
        except TimeoutError as error:
            raise MapError(f"{self._name} did not answer in time.") from error
        except aiohttp.ClientError as error:
            raise MapError(f"{self._name} could not be reached.") from error
        finally:
            self._free_at = monotonic() + rest_s
