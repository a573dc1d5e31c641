"""A competition in a `Club`, played through the API."""

CLOCK = {"limit": "P2D", "on_timeout": "boot"}
GAME = {"rules": "conquest", "options": {"starts": 1}, "clock": CLOCK}
NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal"]


class Cup:
    def __init__(self, club, id):
        self.club, self.id, self.path = club, id, f"/competitions/{id}"

    @classmethod
    async def open(cls, club, format, size, game=GAME, **fields):
        """The first `size` of NAMES are its entrants, seeded in that order."""
        entrants = [(await club.player(name)).id for name in NAMES[:size]]
        new = {"name": "Cup", "format": format, "entrants": entrants, "game": game, **fields}
        return cls(club, (await club.admin.post("/competitions", new, 201))["id"])

    @classmethod
    async def start(cls, *arguments, **fields):
        cup = await cls.open(*arguments, **fields)
        await cup.club.admin.post(f"{cup.path}/start")
        return cup

    def name_of(self, id):
        return next((name for name, one in self.club.players.items() if one.id == id), None)

    async def shown(self):
        await self.club.work()
        return await self.club.admin.get(self.path)

    async def playing(self):
        """The open games' paths, by their players' names in alphabetical order."""
        return {
            "-".join(sorted(map(self.name_of, game["players"]))): f"/games/{game['id']}"
            for game in (await self.shown())["games"]
            if game["outcome"] is None
        }

    async def pairs(self):
        return sorted(await self.playing())

    async def game_of(self, name):
        (path,) = [path for pair, path in (await self.playing()).items() if name in pair]
        return path

    async def moves(self, name):
        game, player = await self.game_of(name), self.club.players[name]
        view = await player.get(f"{game}/view")
        home = next(land["id"] for land in view["territories"] if land["owner"] == name)
        await player.send(game, await self.club.step(game), f"deploy {view['income']} #{home}")

    async def loses(self, *names):
        """Each surrenders their one open game. Gives the last."""
        for name in names:
            game = await self.game_of(name)
            await self.club.players[name].post(f"{game}/surrender")
        return game

    async def favourites_win(self):
        while pairs := await self.playing():
            for pair, game in pairs.items():
                await self.club.players[pair.split("-")[1]].post(f"{game}/surrender")

    async def act(self, name, act, body=None, status=None):
        return await self.club.players[name].post(f"{self.path}/{act}", body, status)

    async def table(self, *columns):
        rows = (await self.shown())["standings"]
        return [(row["name"], *(row[column] for column in columns)) for row in rows]

    async def champion(self):
        shown = await self.shown()
        assert shown["status"] == "finished"
        return self.name_of(shown["champion"])

    async def correct(self, game, status=None, **correction):
        body = {"reason": "A mistake", **correction}
        return await self.club.admin.post(f"/admin{game}/result", body, status)
