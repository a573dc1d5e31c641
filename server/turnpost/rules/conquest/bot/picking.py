"""Choosing where to start."""

from turnpost.rules.conquest.bot.survey import Survey
from turnpost.rules.conquest.orders import Order, Pick

MAX_PICKS = 500


def picks(survey: Survey) -> list[Order]:
    """One start in each of the bonuses that pay soonest, before a second in any."""
    atlas, view = survey.atlas, survey.view
    pickable = {atlas.territories.numbers[territory_id] for territory_id in view.pickable}
    scores = {territory: survey.worth[territory] for territory in sorted(pickable)}
    for region in atlas.regions:
        members = set(region.territories)
        # The best start in a bonus is the one that touches most of the rest.
        options = sorted(
            members & pickable, key=lambda n: (len(members.intersection(atlas.exits[n])), n)
        )
        for territory in options[:-1]:
            scores[territory] *= 0.6
    for territory in scores:
        if not atlas.exits[territory]:
            scores[territory] = 0
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    wanted = min(MAX_PICKS, survey.options.starts * len(survey.game.names))
    return [Pick(territory=survey.ids[territory]) for territory in ranked[:wanted]]
