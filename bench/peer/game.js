// The benchmark's duel for boardgame.io: both seats commit a list, and the second resolves it.
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { original } = require("immer");

const SEATS = [0, 1];

// The map stays out of G, so that it is never stored or sent. Territories count from 0.
module.exports = ({ neighbours, bonuses, base_income }) => {
  const income = (owners, seat) =>
    bonuses
      .filter((bonus) => bonus.territories.every((one) => owners[one] === seat))
      .reduce((sum, bonus) => sum + bonus.value, base_income);

  const sees = (owners, seat, territory) =>
    owners[territory] === seat || neighbours[territory].some((one) => owners[one] === seat);

  function playable(owners, seat, orders) {
    const routes = new Set();
    let deployed = 0;
    for (const { type, territory, from, to, armies } of orders) {
      if (!Number.isInteger(armies) || armies < 1) return false;
      if (type === "deploy") {
        if (owners[territory] !== seat) return false;
        deployed += armies;
      } else {
        if (type !== "move" || owners[from] !== seat || !neighbours[from].includes(to)) return false;
        if (routes.has(`${from} ${to}`)) return false;
        routes.add(`${from} ${to}`);
      }
    }
    return deployed === income(owners, seat);
  }

  function move({ owners, armies }, seat, { from, to, armies: wanted }) {
    const sent = owners[from] === seat ? Math.min(wanted, armies[from] - 1) : 0;
    if (owners[to] === seat || sent === 0) {
      armies[from] -= sent;
      armies[to] += sent;
      return { kind: "transfer", seat, from, to, armies: sent };
    }
    const killed = Math.min(armies[to], Math.round(sent * 0.6));
    const lost = Math.min(sent, Math.round(armies[to] * 0.7));
    const captured = killed === armies[to] && lost < sent;
    armies[from] -= captured ? sent : lost;
    armies[to] = captured ? sent - lost : armies[to] - killed;
    if (captured) owners[to] = seat;
    return { kind: "attack", seat, from, to, armies: sent, killed, lost, captured };
  }

  function resolve(G, lists) {
    const board = { owners: [...G.owners], armies: [...G.armies] };
    const events = [];
    const ofType = (type) => lists.map((orders) => orders.filter((order) => order.type === type));
    ofType("deploy").forEach((orders, seat) => {
      for (const { territory, armies } of orders) {
        board.armies[territory] += armies;
        events.push({ kind: "deploy", seat, to: territory, armies });
      }
    });
    const moves = ofType("move");
    const sequence = G.turn % 2 ? SEATS : [1, 0];
    while (moves.some((left) => left.length)) {
      for (const seat of sequence) {
        if (moves[seat].length) events.push(move(board, seat, moves[seat].shift()));
      }
    }
    return { ...board, events, turn: G.turn + 1, lists: [null, null] };
  }

  function commit({ G: draft, playerID }, turn, orders) {
    // Reading through Immer's proxies is slow, so the next G is built from the plain one.
    const G = original(draft);
    const seat = Number(playerID);
    if (turn !== G.turn || !playable(G.owners, seat, orders)) return INVALID_MOVE;
    const lists = G.lists.map((list, one) => (one === seat ? orders : list));
    return lists.every(Boolean) ? resolve(G, lists) : { ...G, lists };
  }

  return {
    name: "duel",
    disableUndo: true,
    setup: (_, { owners, armies }) => ({ owners, armies, events: [], turn: 1, lists: [null, null] }),
    turn: { activePlayers: ActivePlayers.ALL },
    moves: { commit: { move: commit, client: false, redact: true, ignoreStaleStateID: true } },
    playerView({ G, playerID }) {
      const seat = Number(playerID);
      const seen = G.owners.map((_, territory) => sees(G.owners, seat, territory));
      return {
        turn: G.turn,
        income: income(G.owners, seat),
        owners: G.owners.map((owner, territory) => (seen[territory] ? owner : null)),
        armies: G.armies.map((armies, territory) => (seen[territory] ? armies : null)),
        events: G.events.filter((event) => seen[event.to]),
        orders: G.lists[seat],
      };
    },
  };
};
