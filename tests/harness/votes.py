"""Proposing and agreeing, through the API."""


async def propose(player, game, status=201, **act):
    made = await player.post(f"{game}/proposals", act, status)
    return {**made, "path": f"{game}/proposals/{made.get('id')}"}


async def agree(proposal, *players):
    """Gives the proposal as the last of them leaves it."""
    return [await player.post(f"{proposal['path']}/agree") for player in players][-1]
