"""A page fetched from a URL that the user named."""

import time
from urllib.parse import unquote

import urllib3

from genre_rerank import MAX_PAGE_BYTES, Page, PageError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.responses import Response

TIME_LIMIT = 30
_RETRIES = urllib3.Retry(total=None, connect=1, read=0, other=0, status=0, redirect=10)


def fetch(address: str) -> Entry:
    url = Page(url=address).url  # without the password
    try:
        with urllib3.PoolManager(timeout=TIME_LIMIT, retries=_RETRIES) as pool:
            reply = pool.request("GET", url, headers=_headers(address), preload_content=False)
            return _entry(url, reply)
    except urllib3.exceptions.LocationValueError:
        problem = "not a valid URL"
    except urllib3.exceptions.HTTPError as error:
        problem = f"cannot fetch it: {getattr(error, 'reason', error)}"
    except PageError as error:
        problem = str(error)
    return Entry(Page(url=url), failed=problem)


def _headers(address: str) -> dict[str, str]:
    credentials = urllib3.util.parse_url(address.strip()).auth
    return urllib3.make_headers(
        user_agent="genre-rerank",
        basic_auth=credentials and unquote(credentials, errors="replace"),
        basic_auth_encoding="utf-8",
    )


def _entry(url: str, reply: urllib3.BaseHTTPResponse) -> Entry:
    if reply.status != 200:
        raise PageError(f"status {reply.status}")
    headers = reply.headers
    response = Response(url, headers.get("Content-Type", ""), headers.get("Content-Encoding", ""))
    if reason := response.why_no_page():
        raise PageError(reason)
    body, deadline = bytearray(), time.monotonic() + TIME_LIMIT
    while len(body) <= MAX_PAGE_BYTES and (chunk := reply.read1(1 << 16, decode_content=False)):
        if time.monotonic() > deadline:
            raise PageError(f"not fetched within {TIME_LIMIT} s")
        body += chunk
    return response.entry(bytes(body))
