"""A computer opponent. It knows its view and the map, and remembers nothing between turns."""

from turnpost.engine import Dice
from turnpost.rules.conquest.bot import cardplay, picking
from turnpost.rules.conquest.bot.campaign import Campaign
from turnpost.rules.conquest.bot.survey import Survey
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.orders import Order
from turnpost.rules.conquest.view import View


def orders(game: Game, view: View, dice: Dice) -> list[Order]:
    survey = Survey(game, view, dice)
    if view.phase == "picks":
        return picking.picks(survey)
    if not survey.mine:
        return []
    # A team's cards are left to its other seats, who may be saving them.
    hand = {} if view.teammates else view.cards
    cards = cardplay.before_moves(survey, hand)
    campaign = Campaign(survey, view.income + view.reinforcement * cardplay.reinforcements(cards))
    moves = campaign.plan()
    return cardplay.with_last_cards(survey, hand, cards, moves)
