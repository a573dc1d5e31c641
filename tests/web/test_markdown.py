import pytest

from turnpost.web.markdown import render


@pytest.mark.parametrize(
    ("link", "rules", "address"),
    [
        ("clocks.md#absences", None, "/help/clocks#absences"),
        ("../server/turnpost/rules/front/help/rules.md#supply", None, "/help/rules/front#supply"),
        ("../../../../../docs/limits.md", "front", "/help/limits"),
        ("../../front/help/scenarios.md", "regimes", "/help/rules/front/scenarios"),
        ("./rules.md", "mine", "/help/rules/mine"),
        ("cards.md", "mine", "/help/rules/mine/cards"),
        ("#cards", "mine", "#cards"),
        ("/help/clocks", "mine", "/help/clocks"),
        ("https://club.test/docs/a.md", None, "https://club.test/docs/a.md"),
    ],
)
def test_a_link_of_the_repository_leads_to_the_same_page_in_the_site(link, rules, address):
    assert render(f"[there]({link})", rules).html.strip() == f'<p><a href="{address}">there</a></p>'


def test_a_link_to_what_the_site_lacks_is_plain_text():
    assert render("[The example](../examples/sealed-bids)").html.strip() == "<p>The example</p>"


def test_headings_get_the_anchors_that_github_gives_them():
    article = render("# A `game`\n## The game's page\n## Fog\n## Fog\n\n| a |\n|--:|\n| 1 |")
    assert article.title == "A game"
    assert [anchor for anchor, _ in article.sections] == ["the-games-page", "fog", "fog-1"]
    assert "<table" in article.html and "style" not in article.html
