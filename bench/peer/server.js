// node server.js PORT DATABASE_URL MAP_FILE
// boardgame.io's own server, with one more route that does what its socket's `update` handler does.
const { readFileSync } = require("node:fs");
const { PostgresStore } = require("bgio-postgres");
const { ProcessGameConfig, getFilterPlayerView } = require("boardgame.io/internal");
const { Master } = require("boardgame.io/master");
const { Server } = require("boardgame.io/server");

const [port, url, mapFile] = process.argv.slice(2);
const game = ProcessGameConfig(require("./game")(JSON.parse(readFileSync(mapFile))));
const db = new PostgresStore(url, { logging: false, pool: { max: 16 } });
const server = Server({ games: [game], db, origins: [] });
const filterView = getFilterPlayerView(game);

async function readJson(request) {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  return JSON.parse(Buffer.concat(chunks));
}

server.router.put("/commit/:match/:seat/:turn", async (ctx) => {
  const { match, seat, turn } = ctx.params;
  const { orders } = await readJson(ctx.req);
  const credentials = ctx.get("authorization").replace("Bearer ", "");
  const payload = { type: "commit", args: [Number(turn), orders], playerID: seat, credentials };
  let update;
  const master = new Master(game, db, { sendAll: (sent) => (update = sent) }, server.auth);
  await server.transport
    .getMatchQueue(match)
    .add(() => master.onUpdate({ type: "MAKE_MOVE", payload }, 0, match, seat));
  // A move that was refused adds nothing to the log.
  if (!update?.args[1].deltalog?.length) ctx.throw(422, "the move was refused");
  ctx.body = filterView(seat, update).args[1].G;
});

// The lobby has no setting for its address, and must not be reached from other machines.
const listen = server.app.listen.bind(server.app);
server.app.listen = (number, ready) => listen(number, "127.0.0.1", ready);
server.run(Number(port));
