"""Requests to the model hub and its file servers: the only code that uses the network.

The hub's library lends its settings (endpoint, token, proxy, offline mode) and its HTTP client. Its
downloader is not used: that follows any redirect, and hands large files to Xet, unseen from here.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from huggingface_hub import constants, get_session, get_token

from yazses import __version__

HUB_DOMAINS = ("huggingface.co", "hf.co")
"""The hub lists its file servers, all under these, at /.well-known/meta.json."""
MOST_HOPS = 8


class Refused(Exception):
    """An answer that asking again would not change."""


def endpoint() -> str:
    return str(constants.ENDPOINT)


def is_allowed(url: str) -> bool:
    scheme, host, port = origin = _origin(url)
    of_the_hub = any(host == domain or host.endswith(f".{domain}") for domain in HUB_DOMAINS)
    return origin == _origin(endpoint()) or (of_the_hub and (scheme, port) == ("https", None))


@contextmanager
def get(url: str, headers: Mapping[str, str] = {}) -> Iterator[Any]:
    """A successful response, not yet read. Each hop is checked before it is made."""
    for _ in range(MOST_HOPS):
        if not is_allowed(url):
            raise Refused(f"the hub points to {_origin(url)[1]!r}, which is not an allowed host")
        with closing(_send(url, headers)) as response:
            if response.is_success:
                yield response
                return
            if not response.next_request:
                raise Refused(_explain(response.status_code))
            url = str(response.next_request.url)
    raise Refused("the hub redirects in a circle")


def _send(url: str, extra: Mapping[str, str]) -> Any:
    headers = {"User-Agent": f"yazses/{__version__}", "Accept-Encoding": "identity", **extra}
    if _origin(url) == _origin(endpoint()) and (token := get_token()):
        headers["Authorization"] = f"Bearer {token}"
    client = get_session()
    timeout_s = constants.HF_HUB_DOWNLOAD_TIMEOUT
    request = client.build_request("GET", url, headers=headers, timeout=timeout_s)
    return client.send(request, stream=True, follow_redirects=False)


def _origin(url: str) -> tuple[str, str, int | None]:
    """As the client that will connect reads it: two parsers can disagree about a host."""
    parsed = get_session().build_request("GET", url).url
    return parsed.scheme, parsed.host, parsed.port


def _explain(status: int) -> str:
    if status in (401, 403, 404):
        return f"the hub has no such model or file, or it needs HF_TOKEN (HTTP {status})"
    return f"the hub answered HTTP {status}"
