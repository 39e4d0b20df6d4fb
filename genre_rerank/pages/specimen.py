"""A small made-up page to try featurizers on. Model files depend on it: never edit it."""

from functools import cache

from genre_rerank.pages.page import Page

_HTML = """<!doctype html><html lang="en"><head>
<title>Which kettle boils fastest? | Hob Talk</title>
<meta property="og:type" content="article"><meta name="description" content="Three kettles, timed">
<script type="application/ld+json">{"@type": "QAPage"}</script></head>
<body><nav class="top-menu"><a href="/">Home</a> <a href="/shop">Shop</a></nav>
<main id="content"><h1>Which kettle boils fastest?</h1>
<div class="post"><b>wren</b> <time>2 May 2024</time><p>I timed three kettles with a litre of cold
water. The steel one took 3 minutes, and it only cost $24.99! Has anyone found better?</p></div>
<div class="post"><b>ash</b> <time>3 May 2024</time><p>Descale yours first: add 2 cups of vinegar,
wait, and rinse. See <a href="https://example.org/guide">the guide</a>.</p></div>
<ul><li>Steel</li><li>Glass</li></ul><img src="kettle.jpg" alt="A kettle">
<table><tr><th>Watts</th><td>3000</td></tr></table><pre><code>boil(1.0)</code></pre>
<form><textarea name="reply"></textarea><button>Reply</button></form></main>
<footer>Hob Talk is not a real site.</footer></body></html>"""


@cache
def specimen() -> Page:
    return Page(html=_HTML, url="https://forum.example.com/t/fastest-kettle/1042?page=2")
