"""An HTML body as the plain text that its reader sees, with `>` before what is quoted."""

import re
from dataclasses import dataclass
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

_BLOCKS = re.compile(
    r"address|article|aside|blockquote|center|d[dlt]|div|footer|h[1-6r]|header|li|[ou]l|p|pre"
    r"|section|table|tr"
)
_UNSEEN = {"head", "script", "style", "template", "title"}
_HIDDEN = re.compile(r"display\s*:\s*none")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)")
_QUOTE_CLASSES = {"yahoo_quoted", "protonmail_quote"}
# Outlook's header above the earlier mail, in whatever language.
_REPLY_HEADERS = ("divRplyFwdMsg", "OLK_SRC_BODY_SECTION")
_FORMATTING = re.compile(r"a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u")
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(/?)([a-z][^\s/>]*+)((?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)>?""",
    re.IGNORECASE | re.DOTALL,
)
_TELLING = re.compile(r"""\s(class|id|style)\s*+=\s*+("[^"]*+"|'[^']*+'|\S++)""", re.IGNORECASE)


@dataclass(frozen=True)
class _Context:
    depth: int = 0
    """How many quotes it is in, where 2 stands for any more."""
    keeps_lines: bool = False


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []

    def write(self, text: str, context: _Context) -> None:
        first, *rest = text.split("\n") if context.keeps_lines else [text]
        self._pieces.append(first)
        for line in rest:
            self.end_line(context, even_if_blank=True)
            self._pieces.append(line)

    def end_line(self, context: _Context, *, even_if_blank: bool = False) -> None:
        written = "".join(self._pieces)
        self._pieces.clear()
        line = "-- " if written in {"-- ", "--\xa0"} else " ".join(written.split())
        if line or even_if_blank or "\xa0" in written:
            self.lines.append("> " * context.depth + line)


def html_lines(html: str) -> list[str]:
    page = _Page()
    tree = LexborHTMLParser(_MARKUP.sub(_plainer, html))
    # None stands for the end of a block. A stack, because mail nests deeper than Python recurses.
    stack: list[tuple[LexborNode | None, _Context]] = [(None, _Context()), (tree.body, _Context())]
    while stack:
        node, context = stack.pop()
        if node is None:
            page.end_line(context)
        elif node.is_text_node:
            page.write(node.text_content or "", context)
        elif node.is_element_node:
            stack += _enter(node, context, page)
    return page.lines


def _plainer(markup: re.Match[str]) -> str:
    """A tag without what squares the parser's work: many attributes, and unclosed formatting."""
    slash, name, attributes = markup.groups()
    if name is None:
        return "<!---->"
    name = "span" if _FORMATTING.fullmatch(name.lower()) else name
    telling = {key.lower(): value.strip("\"'") for key, value in _TELLING.findall(attributes)}
    written = "".join(f' {key}="{escape(value)}"' for key, value in telling.items())
    return f"<{slash}{name}{written}>"


def _enter(
    node: LexborNode, outer: _Context, page: _Page
) -> list[tuple[LexborNode | None, _Context]]:
    """Writes what an element starts with, and returns what is left to do, last first."""
    tag, attributes = node.tag or "", node.attributes
    style = (attributes.get("style") or "").lower()
    if tag in _UNSEEN or _HIDDEN.search(style):
        return []
    quotes = tag == "blockquote" or _QUOTE_CLASSES & set((attributes.get("class") or "").split())
    inner = _Context(
        depth=min(outer.depth + bool(quotes), 2),
        keeps_lines=outer.keeps_lines or tag == "pre" or bool(_KEEPS_LINES.search(style)),
    )
    is_block = quotes or _BLOCKS.fullmatch(tag)
    if is_block or tag == "br":
        page.end_line(outer, even_if_blank=tag == "br")
    if tag in {"td", "th"}:
        page.write(" ", outer)
    if (attributes.get("id") or "").endswith(_REPLY_HEADERS):
        page.end_line(outer)
        page.write("-----Original Message-----", outer)
        page.end_line(outer)
    within = [(child, inner) for child in node.iter(include_text=True)]
    return [(None, inner), *reversed(within)] if is_block else [*reversed(within)]
