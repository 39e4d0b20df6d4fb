"""The text that a reader sees."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

NOT_TEXT = "script,style,svg,iframe,noembed,noframes,title"  # a template has no children
_BLOCKS = (
    "address,article,aside,blockquote,br,button,caption,center,dd,details,div,dl,dt,fieldset,"
    "figcaption,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,img,input,label,legend,li,main,nav,"
    "ol,option,p,pre,section,summary,table,td,textarea,th,ul"
)
_MENUS = "nav,[role=navigation],:is(ul,div):is([class*=menu],[class*=nav],[id*=menu],[id*=nav])"
_BREAK = "\0"  # the parser leaves none in a page


def title_of(tree: LexborHTMLParser) -> str:
    title = (tree.head and tree.head.css_first("title")) or tree.css_first("title:not(svg *)")
    return title.text() if title else ""


def copy_without(node: LexborNode, selector: str) -> LexborNode:
    copy = node.clone()
    for unwanted in copy.css(selector):
        unwanted.decompose(recursive=False)
    return copy


def body_of(tree: LexborHTMLParser) -> LexborNode:
    return tree.body or tree.create_node("body")  # a frameset has none


def visible_text(tree: LexborHTMLParser, *, menus: bool = True) -> str:
    """A line for each block. Inline tags split no word."""
    body = copy_without(body_of(tree), NOT_TEXT)
    if not menus:
        _remove_menus(body)
    for block in body.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    lines = " ".join(body.text().split()).split(_BREAK)
    return "\n".join(filter(None, map(str.strip, lines)))


def _remove_menus(body: LexborNode) -> None:
    """A menu is marked as one and is mostly links. A restaurant's is not, nor is `has-nav`."""
    removed: set[int] = set()
    for node in body.css(_MENUS):
        if node.mem_id in removed or node.css_first("main,article,h1"):
            continue
        size = len(node.text(strip=True))
        if sum(len(link.text(strip=True)) for link in node.css("a")) > 0.7 * size:
            removed.update(inner.mem_id for inner in node.css(_MENUS))
            node.decompose(recursive=False)
