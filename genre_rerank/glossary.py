"""What the usual genres mean, and the other words that people use for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Meaning:
    """In a cue, `...` stands for the rest of the query: `how to ...` counts only at its start.

    A cue is left out of the words searched for, unless it has a `+`, as `+privacy policy` has.
    """

    description: str = ""
    aliases: tuple[str, ...] = ()
    """Other names that are accepted wherever the genre is named."""
    cues: tuple[str, ...] = ()
    """Phrases by which a query asks for the genre."""
    weak_cues: tuple[str, ...] = ()
    """Phrases that usually ask for it. They give a milder preference."""
    idioms: tuple[str, ...] = ()
    """Phrases that hold a cue and ask for nothing, as `video card` holds `video`."""

    def over(self, base: "Meaning") -> "Meaning":
        """This meaning's description, if it has one, and the phrases of both."""
        phrases = {
            part: tuple(dict.fromkeys((*getattr(self, part), *getattr(base, part))))
            for part in PHRASE_LISTS
        }
        return Meaning(self.description or base.description, **phrases)


PHRASE_LISTS = ("aliases", "cues", "weak_cues", "idioms")


def _meaning(description: str, aliases: str = "") -> Meaning:
    return Meaning(description, tuple(aliases.split()))


USUAL = {
    "article": _meaning("News, a blog post, a guide, a review or a recipe"),
    "news": _meaning("A news story, a press release or an interview"),
    "blog": _meaning("Personal or opinion writing", "opinion post"),
    "guide": _meaning("A how-to, an explainer or advice", "howto how-to tutorial"),
    "review": _meaning("A review, a comparison or a round-up"),
    "recipe": _meaning("A recipe, with ingredients and steps"),
    "forum": _meaning("A discussion thread, or a question and its answers"),
    "discussion": _meaning("A thread of posts", "thread"),
    "question": _meaning("One question and its answers", "qa q&a"),
    "documentation": _meaning("A manual, a wiki entry or a help page", "docs doc"),
    "manual": _meaning("Technical documentation", "reference"),
    "wiki": _meaning("An encyclopedia or wiki entry", "encyclopedia"),
    "faq": _meaning("Questions with the owner's answers, or a help page", "help support"),
    "product": _meaning("One item for sale or rent", "shop shopping store item"),
    "collection": _meaning("A shop's category page", "category catalog catalogue"),
    "listing": _meaning("An index of other content", "index directory list archive"),
    "service": _meaning("A marketing or landing page", "landing marketing"),
    "home": _meaning("The front page of a site", "homepage"),
    "about": _meaning("An organisation describing itself", "company"),
    "contact": _meaning("How to reach or find someone"),
    "profile": _meaning("One person's page, biography or CV"),
    "legal": _meaning("Terms, a policy, a licence, a law or a ruling", "terms policy"),
    "job": _meaning("One job advertisement", "vacancy"),
    "event": _meaning("One event or meeting"),
    "paper": _meaning("A scholarly paper, a thesis or a patent", "research academic"),
    "media": _meaning("One video, podcast episode, track or gallery", "video"),
    "software": _meaning("A page for getting one program", "download"),
    "record": _meaning("One entry of a database or directory"),
    "literature": _meaning("A story, a poem, lyrics or scripture", "fiction story"),
}
USUAL_FAMILIES = {
    "article": ("news", "blog", "guide", "review", "recipe"),
    "forum": ("discussion", "question"),
    "documentation": ("manual", "wiki", "faq"),
}
