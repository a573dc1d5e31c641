"""Asking before a harmful act. A form that holds `parts.ask` acts only once the answer is yes."""

import re

from fastapi import Request, Response

from turnpost.engine.text import shorten
from turnpost.web import pages
from turnpost.web.visitors import Form

_BLANK = re.compile(r"\{([\w.]+)(?:\|([\w ]*))?\}")
# The question comes back with the form, so it is input like any other.
_LONGEST, _MOST_BLANKS = 5000, 10


async def ask(request: Request, form: Form) -> Response:
    """The page that asks. Either answer sends the whole form again."""
    return await pages.render(
        request,
        "question.html",
        title=_filled_in(form["form_question"], form),
        warning=_filled_in(form["form_warning"], form),
        fields=form.data.multi_items(),
    )


def _filled_in(text: str, form: Form) -> str:
    """`{seat}` is what was chosen in that field. `{seat|nobody}` has a word for no choice."""

    def chosen(blank: re.Match[str]) -> str:
        values = filter(None, map(str.strip, form.every(blank[1])))
        return shorten(" and ".join(values), _LONGEST) or blank[2] or blank[0]

    return _BLANK.sub(chosen, shorten(text, _LONGEST), count=_MOST_BLANKS)
