"""Keeps a genre from pages that only stand in the way: logins, errors, cookie and bot walls."""

import re

from genre_rerank import Featurizer, NoGenre, Page, hookimpl

# A wall says little; a long page that uses these words is about them.
MAX_TEXT = 2000
TEXT_PER_PHRASE = 200
SHARE_OF_HEADING = 0.4

_WALLS = {
    "an error page": (
        r"(?:^|error |http )(?:40[0134]|410|50[0234])\b(?: error| not found| forbidden|$)|"
        r"(?:^|page |url |was |404\W+)not found|^forbidden$|"
        r"page (?:\w+\W+){0,5}(?:(?:can|could|does) ?n.?t|no longer) (?:be found|exists?)|"
        r"(?:can|could) ?n?.?t find (?:the|that|this) page|bad gateway|internal server error|"
        r"service (?:temporarily )?unavailable|something went wrong|seite nicht gefunden|"
        r"page (?:introuvable|non trouvée)|página (?:no|não) encontrada|pagina non trovata|"
        r"pagina niet gevonden|страница не найдена|页面不存在|页面未找到|ページが見つかりません"
    ),
    "a bot wall": (
        r"just a moment|checking (?:your browser|if the site)|(?:you are|you.re|are you) (?:a |not "
        r"a )?(?:human|robot|bot)\b|complete the captcha|"
        r"access (?:to this page has been )?denied|"
        r"unusual traffic|attention required|have been blocked|security check|安全验证"
    ),
    "a cookie wall": (
        r"(?:uses?|accept|allow|reject)(?: all)? cookies|value your privacy|before you continue|"
        r"cookie (?:consent|settings|preferences)|verwende[nt] cookies|utilis\w+ des cookies|"
        r"utiliza\w* cookies"
    ),
    "a login page": (
        r"\b(?:(?:log|sign) ?in(?: to .*)?|anmelden|einloggen|connexion|iniciar sesión|accedi|"
        r"inloggen|войти|вход)\b|登录|ログイン"
    ),
    "a page that needs scripts": r"enable javascript|javascript is (?:required|disabled)",
}
_PATTERNS = {wall: re.compile(pattern) for wall, pattern in _WALLS.items()}
_PASSWORD = re.compile(
    r"passwor[dt]|mot de passe|contraseña|senha|wachtwoord|пароль|密码|パスワード"
)
_CHROME = re.compile(r"\s[|\-–—·:]\s")


class Walls(Featurizer):
    """No features. It withholds the genre from logins, errors, and cookie and bot walls."""

    name = "walls"
    defaults = {"most_under_a_heading": MAX_TEXT}  # characters; with more, a heading proves nothing

    def __call__(self, page: Page) -> list[str]:
        length = len(page.main_text)
        trusts_headings = length <= self.settings["most_under_a_heading"]
        if length <= MAX_TEXT and (wall := _wall(page, trusts_headings)):
            raise NoGenre(wall)
        return []


def _wall(page: Page, trusts_headings: bool) -> str | None:
    text = " ".join(page.main_text.lower().split())
    first_line = page.main.runs[0] if page.has_html else page.main_text[:100].partition("\n")[0]
    headings = [*_CHROME.split(page.title.lower()), first_line.lower()] * trusts_headings
    for wall, pattern in _PATTERNS.items():
        # "Page not found" is a wall; "Why do I get page not found after moving my blog?" is not.
        announced = any(_share(pattern, heading) > SHARE_OF_HEADING for heading in headings)
        dense = len(pattern.findall(text)) > len(text) / TEXT_PER_PHRASE
        if wall == "a login page":  # every site's header invites you to log in
            if (announced or dense) and len(text) < MAX_TEXT / 2 and _asks_password(page, text):
                return wall
        elif announced or dense:
            return wall
    return None


def _share(pattern: re.Pattern[str], heading: str) -> float:
    return sum(map(len, pattern.findall(heading))) / (len(heading) + 1)


def _asks_password(page: Page, text: str) -> bool:
    if page.has_html and page.main.root.css_first("input[type=password]"):
        return True
    return len(text) < 150 or bool(_PASSWORD.search(text))


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Walls]
