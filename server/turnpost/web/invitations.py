"""Answering an invitation, on the page of its link or in the lobby."""

from turnpost.service.common import Caller, Server
from turnpost.service.hosting import lobby, newcomers
from turnpost.service.hosting.newcomers import OwnName
from turnpost.web.visitors import Form


class Answer:
    """It is read apart from being given, so that a faulty one spends no link."""

    def __init__(self, form: Form) -> None:
        self.declines, self.seat = form["answer"] == "decline", form["seat"] or None
        named = form["name"].strip() and not self.declines
        self.own_name = OwnName(name=form["name"]) if named else None

    async def give(self, server: Server, caller: Caller, game_id: str) -> None:
        if self.declines:
            await lobby.decline(server, caller, game_id)
            return
        if self.own_name:
            await newcomers.introduce(server, caller, game_id, self.own_name)
        await lobby.join(server, caller, game_id, self.seat)
