"""What the usual genres mean, and the other words that people use for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Meaning:
    description: str = ""
    aliases: tuple[str, ...] = ()
    """Other names that are accepted wherever the genre is named."""


def _meaning(description: str, aliases: str = "") -> Meaning:
    return Meaning(description, tuple(aliases.split()))


USUAL = {
    "article": _meaning("News, a blog post, a guide, a review or a recipe"),
    "news": _meaning("A news story, a press release or an interview"),
    "blog": _meaning("Personal or opinion writing", "opinion"),
    "guide": _meaning("A how-to, an explainer or advice", "howto how-to"),
    "review": _meaning("A review, a comparison or a round-up"),
    "recipe": _meaning("A recipe, with ingredients and steps"),
    "forum": _meaning("A discussion thread, or a question and its answers"),
    "discussion": _meaning("A thread of posts", "thread"),
    "question": _meaning("One question and its answers", "qa q&a"),
    "documentation": _meaning("A manual, a wiki entry or a help page", "docs doc"),
    "manual": _meaning("Technical documentation", "reference"),
    "wiki": _meaning("An encyclopedia or wiki entry", "encyclopedia"),
    "faq": _meaning("Questions with the owner's answers, or a help page", "help support"),
    "product": _meaning("One item for sale or rent", "shop"),
    "collection": _meaning("A shop's category page", "category catalog catalogue"),
    "listing": _meaning("An index of other content", "index directory"),
    "service": _meaning("A marketing or landing page", "landing marketing"),
    "home": _meaning("The front page of a site", "homepage"),
    "about": _meaning("An organisation describing itself"),
    "contact": _meaning("How to reach or find someone"),
    "profile": _meaning("One person's page, biography or CV"),
    "legal": _meaning("Terms, a policy, a licence, a law or a ruling", "terms"),
    "job": _meaning("One job advertisement", "vacancy"),
    "event": _meaning("One event or meeting"),
    "paper": _meaning("A scholarly paper, a thesis or a patent", "research"),
    "media": _meaning("One video, podcast episode, track or gallery", "video"),
    "software": _meaning("A page for getting one program", "download"),
    "record": _meaning("One entry of a database or directory"),
    "literature": _meaning("A story, a poem, lyrics or scripture", "fiction"),
}
