"""Giving a form back as it was sent, so that no template has to."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from turnpost.web.visitors import Form

_CONTROLS = ":is(input, select, textarea)[name]:not([type=hidden], [type=file])"


def refill(page: str, sent: Form) -> str:
    """The page, with the form that was sent unfolded and holding all that was chosen."""
    tree = LexborHTMLParser(page)
    for form in tree.css("form"):
        name = form.css_first("[name=form_name]")
        if name is None or (name.attrs["value"] or "") != sent["form_name"]:
            continue
        for control in form.css(_CONTROLS):
            _fill(control, sent.every(control.attrs["name"] or ""))
        _unfold(form)
    return tree.html or page


def _fill(control: LexborNode, values: list[str]) -> None:
    # It tells a live update that the reader chose this, and not the server.
    control.attrs["data-typed"] = None
    if control.attrs.get("type") in {"checkbox", "radio"}:
        _switch(control, "checked", control.attrs.get("value", "on") in values)
    elif control.tag == "select":
        for option in control.css("option") if values else ():
            _switch(option, "selected", (option.attrs.get("value") or "") in values)
    elif values and control.tag == "textarea":
        for child in list(control.iter(include_text=True)):
            child.decompose()
        # Browsers drop one line break after the tag.
        control.insert_child("\n" + values[-1])
    elif values:
        control.attrs["value"] = values[-1]


def _switch(node: LexborNode, attribute: str, on: bool) -> None:
    if on:
        node.attrs[attribute] = None
    elif attribute in node.attrs:
        del node.attrs[attribute]


def _unfold(node: LexborNode) -> None:
    while node.parent is not None:
        node = node.parent
        if node.tag == "details":
            node.attrs["open"] = None
