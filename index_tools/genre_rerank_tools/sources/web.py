"""A page fetched from a URL that the user named."""

import time

import urllib3

from genre_rerank import MAX_PAGE_BYTES, Page
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.responses import Response

TIME_LIMIT = 30


def fetch(address: str) -> Entry:
    url = Page(url=address).url  # without the password
    try:
        headers = urllib3.make_headers(
            user_agent="genre-rerank", basic_auth=urllib3.util.parse_url(address.strip()).auth
        )
        retries = urllib3.Retry(total=None, connect=1, read=0, other=0, status=0, redirect=10)
        with urllib3.PoolManager(timeout=TIME_LIMIT, retries=retries) as pool:
            reply = pool.request("GET", url, headers=headers, preload_content=False)
            content_type = reply.headers.get("Content-Type", "")
            response = Response(url, content_type, reply.headers.get("Content-Encoding", ""))
            problem = f"status {reply.status}" if reply.status != 200 else response.why_no_page()
            if problem:
                return Entry(Page(url=url), failed=problem)
            body, deadline = bytearray(), time.monotonic() + TIME_LIMIT
            while len(body) <= MAX_PAGE_BYTES and (chunk := reply.read1(1 << 16, False)):
                if time.monotonic() > deadline:
                    return Entry(Page(url=url), failed=f"not fetched within {TIME_LIMIT} s")
                body += chunk
    except urllib3.exceptions.LocationValueError:
        return Entry(Page(url=url), failed="not a valid URL")
    except urllib3.exceptions.HTTPError as error:
        return Entry(Page(url=url), failed=f"cannot fetch it: {getattr(error, 'reason', error)}")
    return response.entry(bytes(body))
