"""A page fetched from a URL that the user named."""

import re
import time

import urllib3

from genre_rerank import MAX_PAGE_BYTES, Page
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.responses import entry_of, not_a_page

TIME_LIMIT = 30


def fetch(address: str) -> Entry:
    url = re.sub(r"(?<=://)[^/]*@", "", address, count=1)  # a password must not become the id
    try:
        headers = urllib3.make_headers(
            user_agent="genre-rerank", basic_auth=urllib3.util.parse_url(address).auth
        )
        retries = urllib3.Retry(total=None, connect=1, read=0, other=0, status=0, redirect=10)
        with urllib3.PoolManager(timeout=TIME_LIMIT, retries=retries) as pool:
            response = pool.request("GET", url, headers=headers, preload_content=False)
            content_type = response.headers.get("Content-Type", "")
            problem = f"status {response.status}" if response.status != 200 else None
            if problem := problem or not_a_page(content_type):
                return Entry(Page(url=url), failed=problem)
            body, deadline = bytearray(), time.monotonic() + TIME_LIMIT
            while len(body) <= MAX_PAGE_BYTES and (chunk := response.read1(1 << 16, False)):
                if time.monotonic() > deadline:
                    return Entry(Page(url=url), failed=f"not fetched within {TIME_LIMIT} s")
                body += chunk
    except urllib3.exceptions.LocationValueError:
        return Entry(Page(url=url), failed="not a valid URL")
    except urllib3.exceptions.HTTPError as error:
        return Entry(Page(url=url), failed=f"cannot fetch it: {getattr(error, 'reason', error)}")
    return entry_of(url, bytes(body), content_type, response.headers.get("Content-Encoding", ""))
