"""A computer player. It offers its ideas to a `Plan`, which keeps only those that are legal."""

from turnpost.engine import Dice
from turnpost.engine.orders import MAX_ORDERS
from turnpost.rules.front.bot import attacks, deployment, manoeuvre
from turnpost.rules.front.orders import EndPhase, Order
from turnpost.rules.front.plan import Plan


def orders(plan: Plan, dice: Dice) -> list[Order]:
    match plan.view.phase:
        case "deploy":
            deployment.deploy(plan, dice)
        case "move":
            manoeuvre.move(plan, dice)
        case "combat":
            attacks.attack(plan)
    return [*plan.orders[: MAX_ORDERS - 1], EndPhase()]
