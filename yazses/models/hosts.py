"""Requests to the model hub and its file servers: the only code that uses the network.

The hub's library lends its settings (endpoint, token, proxy, offline mode) and its HTTP client. Its
downloader is not used: that follows any redirect, and hands large files to Xet, unseen from here.
"""

import math
import os
import re
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from huggingface_hub import constants, get_session, get_token

from yazses import __version__

HUB_DOMAINS = ("huggingface.co", "hf.co")
"""The hub lists its file servers, all under these, at /.well-known/meta.json."""
MOST_HOPS = 8
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
PROXY_VARIABLES = ("https_proxy", "http_proxy", "all_proxy")


class Refused(Exception):
    """An answer that asking again would not change."""


class Busy(Exception):
    """A refusal that may pass after a wait. The server may have said how long to wait."""

    def __init__(self, status: int, wait_s: int) -> None:
        cause = "is limiting requests" if status == 429 else "is in trouble"
        super().__init__(f"the hub {cause} (HTTP {status})")
        self.wait_s = wait_s


class Unreachable(Exception):
    """No connection could be made."""


class PastTheEnd(Refused):
    """The file has no bytes in the range that was asked for."""


def endpoint() -> str:
    return str(constants.ENDPOINT)


def is_allowed(url: str) -> bool:
    scheme, host, port = origin = _origin(url)
    of_the_hub = any(host == domain or host.endswith(f".{domain}") for domain in HUB_DOMAINS)
    return origin == _origin(endpoint()) or (of_the_hub and (scheme, port) == ("https", None))


@contextmanager
def get(url: str, headers: Mapping[str, str] = {}) -> Iterator[Any]:
    """Yield a successful response, not yet read. Each redirect is checked before it is taken."""
    for _ in range(MOST_HOPS):
        if not is_allowed(url):
            raise Refused(f"the hub points to {_origin(url)[1]!r}, which is not an allowed host")
        with closing(_send(url, headers)) as response:
            if response.is_success:
                yield response
                return
            if not response.next_request:
                raise _failure(response.status_code, response.headers)
            url = str(response.next_request.url)
    raise Refused("the hub redirects in a circle")


def cause_of(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _send(url: str, extra: Mapping[str, str]) -> Any:
    headers = {"User-Agent": f"yazses/{__version__}", "Accept-Encoding": "identity", **extra}
    if _origin(url) == _origin(endpoint()) and (token := get_token()):
        headers["Authorization"] = f"Bearer {token}"
    client = _client()
    timeout_s = constants.HF_HUB_DOWNLOAD_TIMEOUT
    request = client.build_request("GET", url, headers=headers, timeout=timeout_s)
    try:
        return client.send(request, stream=True, follow_redirects=False)
    except Exception as error:
        if not _never_connected(error):
            raise
        route = f", with a proxy set in {' and '.join(_proxies())}" if _proxies() else ""
        raise Unreachable(f"cannot reach {request.url.host}{route}: {cause_of(error)}") from error


def _never_connected(error: BaseException) -> bool:
    """Go by the error's name, which httpx and httpx2 share. A reset in the TLS handshake has the
    same name, but shows that a server is there."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ConnectionResetError | ssl.SSLEOFError):
        cause = cause.__cause__ or cause.__context__
    return not cause and type(error).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")


def _client() -> Any:
    """The client reads its proxy from the environment, but not every version knows `socks5h://` or
    GNOME's `socks://`. `socks5://` behaves the same, so it is given that instead."""
    given = _proxies()
    for name, url in given.items():
        os.environ[name] = re.sub("(?i)^socks(5h)?://", "socks5://", url)
    try:
        return get_session()
    except ValueError as error:  # Its text could hold the proxy's password.
        if not given:
            raise
        allowed = "an http://, https:// or socks5:// address"
        raise Refused(f"the proxy in {' or '.join(given)} must be {allowed}") from error
    finally:
        os.environ.update(given)


def _proxies() -> dict[str, str]:
    return {
        name: url for name, url in os.environ.items() if url and name.lower() in PROXY_VARIABLES
    }


def _origin(url: str) -> tuple[str, str, int | None]:
    """Parse `url` with the client that will connect, as two parsers can disagree on a host."""
    parsed = _client().build_request("GET", url).url
    return parsed.scheme, parsed.host, parsed.port


def _failure(status: int, headers: Mapping[str, str]) -> Exception:
    if status in PASSING_STATUSES:
        return Busy(status, _wait_s(headers))
    if status in (401, 403, 404):
        return Refused(f"the hub has no such model or file, or it needs HF_TOKEN (HTTP {status})")
    return (PastTheEnd if status == 416 else Refused)(f"the hub answered HTTP {status}")


def _wait_s(headers: Mapping[str, str]) -> int:
    """`Retry-After` gives seconds or a date. The hub's own `RateLimit: "api";r=0;t=55` says that no
    requests remain for 55 seconds."""
    after = headers.get("Retry-After", "").strip()
    if after.isdecimal():
        return int(after)
    if date := parsedate_tz(after):
        return max(0, math.ceil(mktime_tz(date) - time.time()))
    spent = re.findall(r";\s*r=0\s*;\s*t=(\d+)", headers.get("RateLimit", ""))
    return max(map(int, spent), default=0)
