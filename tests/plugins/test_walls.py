import pytest

from genre_rerank import Page
from tests.support import THREAD

FRAME = (
    "<nav><a href=/>Home</a> <a href=/shop>Shop</a></nav>{}<footer>© Example Ltd. Terms</footer>"
)
WALLS = {
    "Sign in | Example": """<h1>Welcome back</h1><form>Email <input> Password <input type=password>
        <button>Sign in</button></form><a>Forgot your password?</a> New here? Create an account.""",
    "Anmelden": "<form>Benutzername <input> Passwort <input type=password> Merken</form>",
    "Page not found - Example": "<h1>Oops!</h1><p>Try the search box, or go back to the start.</p>",
    "Example": "<h1>404</h1><p>Sorry, the page you are looking for does not exist any more.</p>",
    "403 Forbidden": "<p>You don't have permission to access this resource on this server.</p>",
    "410 Gone": "<h1>Gone</h1><p>The requested resource is no longer available here.</p>",
    "Too Many Requests": "<h1>429</h1><p>You have made too many requests. Try again later.</p>",
    "Just a moment...": "<p>example.org needs to review the security of your connection first.</p>",
    "Example shop": "<p>Please verify you are a human. Press and hold the button to continue.</p>",
    "Before you continue": """<p>We use cookies and data to deliver our services and to measure how
        they are used.</p><button>Reject all</button><button>Accept all</button>""",
    "Example app": "<noscript>You need to enable JavaScript to run this app here.</noscript>",
}


@pytest.mark.parametrize("title", WALLS)
@pytest.mark.parametrize("strip", [Page.replace, Page.without_html], ids=["html", "text"])
def test_a_wall_gets_no_genre(model, title, strip):
    page = Page(html=f"<title>{title}</title>{FRAME.format(WALLS[title])}")
    [result] = model.classify([strip(page)])
    assert (result.genre, result.failed) == (None, False)


@pytest.mark.parametrize(
    "title",
    [
        "Why do I get page not found after moving my blog?",
        "Cannot log in",
        "Module not found",
        "Login",
        "502 Bad Gateway",
        "403 Forbidden",
        "Access denied",
    ],
)
def test_a_page_about_a_wall_keeps_its_genre(model, title):
    assert model.classify([Page(html=THREAD, title=title)])[0].genre == "forum"


@pytest.mark.parametrize("title", ["404 Not Found", "Page not found", "Access denied", "Sign in"])
@pytest.mark.parametrize("strip", [Page.replace, Page.without_html], ids=["html", "text"])
def test_a_short_manual_is_not_denied_for_its_title(model, title, strip):
    page = Page(
        html=f"""<title>{title} | Kettle SDK Docs</title><main><h1>{title}</h1>
        <p>The client raises this exception when the kettle's id is unknown. Its fields hold the
        status code and the name of the method that was called.</p><p>To handle it, wrap the call
        in a try block, and pass a valid id from the list endpoint. See the API reference for the
        parameters of each function.</p><pre><code>client.kettles.get(id=7)</code></pre></main>"""
    )
    assert model.classify([strip(page)])[0].genre == "documentation"
    assert model.explain(strip(page)).features["words"]
