"""A page of the manual, from the Markdown that the repository holds to the site's HTML."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

_MARKDOWN = MarkdownIt("commonmark").enable("table")

# Links are written for the repository, and an installed package has its folders elsewhere. So a
# link is known by how its path ends.
_IN_DOCS = re.compile(r"(?:.*/)?docs/(?P<file>[^/]+)")
_IN_HELP = re.compile(r"(?:.*/)?(?P<rules>[^/]+)/help/(?P<file>[^/]+)")


@dataclass(frozen=True)
class Article:
    title: str
    sections: list[tuple[str, str]]
    """The anchor and the heading of each."""
    html: Markup


@lru_cache(maxsize=100)
def render(text: str, rules: str | None = None) -> Article:
    """`rules` names the rule set in whose folder the page is."""
    page = LexborHTMLParser(_MARKDOWN.render(text))
    for node in page.css("a[href], img[src]"):
        name = "href" if node.tag == "a" else "src"
        if address := _in_site(node.attrs[name] or "", rules):
            node.attrs[name] = address
        else:
            node.unwrap()
    for node in page.css("table, pre"):
        node.attrs["tabindex"] = "0"  # They scroll sideways by themselves, by keyboard too.
    for table in page.css("table:has(th)"):
        # A phone shows each row as a list, in which a cell needs its column's name.
        columns = [heading.text() for heading in table.css("th")]
        for number, cell in enumerate(table.css("td")):
            if column := columns[number % len(columns)]:
                cell.attrs["data-column"] = column
    for node in page.css("[style]"):
        del node.attrs["style"]  # The content security policy forbids it.
    sections, used = [], Counter[str]()
    for node in page.css("h1, h2, h3, h4, h5, h6"):
        # As GitHub names them, so that the same anchors work there.
        name = re.sub(r"[^\w -]", "", node.text()).lower().replace(" ", "-")
        node.attrs["id"] = anchor = f"{name}-{used[name]}" if used[name] else name
        used[name] += 1
        if node.tag == "h2":
            sections.append((anchor, node.text()))
    title = page.css_first("h1")
    assert page.body is not None
    return Article(title.text() if title else "", sections, Markup(page.body.inner_html or ""))


def _in_site(link: str, rules: str | None) -> str | None:
    """None for a file of the repository that the site doesn't have."""
    path, mark, anchor = link.partition("#")
    if not path or path.startswith("/") or ":" in path:
        return link
    file = path.removeprefix("./")
    if found := _IN_HELP.fullmatch(path):
        rules, file = found["rules"], found["file"]
    elif found := _IN_DOCS.fullmatch(path):
        rules, file = None, found["file"]
    return None if "/" in file else _address(file, rules) + mark + anchor


def _address(file: str, rules: str | None) -> str:
    folder = f"/help/rules/{rules}" if rules else "/help"
    return folder if rules and file == "rules.md" else f"{folder}/{file.removesuffix('.md')}"
