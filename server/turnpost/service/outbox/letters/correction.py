"""Telling the seats that the admin has overruled their game's result."""

from turnpost.engine.words import listed
from turnpost.service.outbox.letters.builder import LetterBuilder, Obsolete


async def corrected(letter: LetterBuilder) -> None:
    game, _ = await letter.seat()
    if game.correction is None or await letter.overtaken_by("corrected"):
        raise Obsolete
    if game.correction["void"]:
        letter.subject = f"[{game.name}] The result is void"
        letter.body.lead(f"The admin has declared {game.name} void, so it counts for nothing.")
    else:
        winners = [game.names[number] for number in game.correction["winners"]]
        verdict = f"{listed(winners)} won" if 0 < len(winners) < len(game.seats) else "it is a draw"
        letter.subject = f"[{game.name}] The result was corrected: {verdict}"
        letter.body.lead(f"The admin has corrected the result of {game.name}: {verdict}.")
    letter.body.say("The reason given:")
    letter.body.quote([game.correction["reason"]])
    if game.rated:
        letter.body.say("The ratings follow this result.")
    letter.link_to(game, "Open the game")
