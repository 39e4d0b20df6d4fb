"""Keeps a genre from pages that only stand in the way: logins, errors, cookie and bot walls."""

import re

from genre_rerank import Featurizer, NoGenre, Page, featurizer, hookimpl

# A wall says little; a long page that uses these words is about them.
MAX_TEXT = 1200
TINY_TEXT = 40

_WALLS = {
    "an error page": (
        r"(?:^|error |http )(?:40[0134]|410|50[0234])\b|not found|(?:can.?t|cannot|could.?n.t|"
        r"could not) (?:be found|find th)|(?:does ?n.t|does not|no longer) exists?|forbidden|"
        r"bad gateway|service (?:temporarily )?unavailable|internal server error|"
        r"something went wrong|nicht gefunden|introuvable|no encontrada|não encontrada|"
        r"non trovata|niet gevonden|не найдена|页面不存在|页面未找到|見つかりません"
    ),
    "a bot wall": (
        r"just a moment|checking (?:your browser|if the site)|(?:you are|you.re|are you) (?:a |not "
        r"a )?(?:human|robot|bot)\b|captcha|access (?:to this page has been )?denied|"
        r"unusual traffic|attention required|have been blocked|security check|安全验证"
    ),
    "a cookie wall": (
        r"(?:uses?|accept|allow|reject)(?: all)? cookies|value your privacy|before you continue|"
        r"cookie (?:consent|settings|preferences)|verwende[nt] cookies|utilis\w+ des cookies|"
        r"utiliza\w* cookies"
    ),
    "a login page": (
        r"\b(?:log ?in|sign ?in|anmelden|einloggen|connexion|iniciar sesión|accedi|inloggen|войти|"
        r"вход)\b|登录|ログイン"
    ),
    "a page that needs scripts": r"enable javascript|javascript is (?:required|disabled)",
}
_PATTERNS = {wall: re.compile(pattern, re.M) for wall, pattern in _WALLS.items()}
_PASSWORD = re.compile(r"passwor[dt]|mot de passe|contraseña|senha|wachtwoord|пароль|密码|パスワード")
_CHROME = re.compile(r"\s[|\-–—·:]\s")


@featurizer("walls")
def walls(page: Page) -> list[str]:
    """No features. It withholds the genre from logins, errors, and cookie and bot walls."""
    if len(page.main_text) <= MAX_TEXT and (wall := _wall(page)):
        raise NoGenre(wall)
    return []


def _wall(page: Page) -> str | None:
    text, title = page.main_text.lower(), page.title.lower()
    headings = [part for part in (*_CHROME.split(title), text.partition("\n")[0]) if part]
    for wall, pattern in _PATTERNS.items():
        # "Page not found" is a wall; "Fixing a module not found error in Python" is not.
        announced = any(_mostly(pattern, heading) for heading in headings)
        if wall == "a login page":
            found = announced and pattern.search(title or text) and _asks_password(page, text)
        else:
            found = announced or len(pattern.findall(text)) > len(text) / 250
        if found:
            return wall
    return None


def _mostly(pattern: re.Pattern[str], heading: str) -> bool:
    return len(heading) <= TINY_TEXT and bool(pattern.search(heading))


def _asks_password(page: Page, text: str) -> bool:
    if page.has_html and page.main.root.css_first("input[type=password]"):
        return True
    return len(text) < 300 or bool(_PASSWORD.search(text))


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [walls]
