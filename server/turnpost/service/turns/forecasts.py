"""What a list would do, as far as its seat can tell. Nothing is stored."""

from typing import Any

from turnpost.engine import Refusal, Submission, codec, order_parsing
from turnpost.service.common import Caller, Server
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.games import open_step, runner, views
from turnpost.store import order_lists


class Forecast(ResponseModel):
    forecast: dict[str, Any] | None
    """Each rule set's page says what it holds. It is null if the rules have nothing to say."""


async def forecast(
    server: Server, caller: Caller, game_id: str, step: int, sent: list[Any]
) -> Forecast:
    seen = await views.seat_position(server, caller, game_id)
    game, seat, rules = seen.game, seen.seat, seen.position.rules
    open_step.require_open(game, step)
    mates = [n for n in rules.teammates(seat.number) if not (seat.out or game.seats[n].out)]
    lists = await order_lists.of_step(server.db, game.id, step) if mates else {}

    def work() -> Forecast:
        read = order_parsing.read_json(rules, sent)
        if read.problems:
            raise Refusal(*read.problems[: order_parsing.MAX_PROBLEMS])
        theirs = {
            n: Submission(
                codec.load_orders(rules, lists[n].orders),
                "player" if lists[n].committed_at else "draft",
            )
            for n in mates
            if n in lists
        }
        made = rules.forecast(seen.position.view(seat.number), read.orders, theirs)
        return Forecast(forecast=codec.show_forecast(rules, made))

    return await runner.in_place(server, work)
