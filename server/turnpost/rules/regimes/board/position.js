// A view of `regimes`, as the hex board wants it.

import { groupBy } from "/static/js/data.js";
import { svg } from "/static/js/dom.js";
import { Grid, hexagon, rim } from "./hexes/geometry.js";
import { withHeld } from "./hexes/held.js";
import { fog, note } from "./hexes/marks.js";
import { patches } from "./hexes/scenery.js";
import { count, pieceEntry } from "./hexes/widgets.js";
import { attack, march } from "./field-orders.js";
import { BATTLES, ranking } from "./news.js";
import { banner, hand, makes, situation, towns } from "./panels.js";
import { piecesOf } from "./pieces.js";
import { secrets, unspent } from "./secrets.js";
import { changeHq, makeTopHq, production, transfer } from "./staff-orders.js";

export function read(atlas, table, openLoop) {
  const { held, view } = withHeld(table, secrets, unspent);
  const powers = view.regimes.map((power, n) => ({ ...power, colour: table.colours[power.name], mark: atlas.scenario.regimes[n].symbol }));
  const { symbols } = new Grid(view.owners);
  const ownerOf = (hex) => powers.find((power) => power.mark === symbols.get(hex));
  const lands = groupBy(atlas.grid.hexes, ownerOf);
  const cardHexes = { hex: atlas.grid.hexes, own_hex: lands.get(powers.find(({ name }) => name === view.regime)) };
  const pieces = piecesOf(atlas, view, powers);
  return {
    held,
    pieces,
    targets: Object.keys(view.targets),
    towns: atlas.scenario.locations.map(({ at, name, victory }) =>
      ({ at, name, points: victory, owner: ownerOf(at), own: ownerOf(at)?.name === view.regime })),
    phase: `${view.round} ${view.active} ${view.stage}`,
    battles: BATTLES,
    rank: ranking(view),
    ground: () => [[...lands].map(([power, hexes]) => power && territory(power, new Set(hexes))), fog(atlas.grid, view.watched)],
    attack: (hex) => attack(view, hex),
    aim: (piece) => (Object.keys(piece.reach).length ? march(piece) : null),
    actions: (piece, hex, desk) => actions(atlas, view, piece?.unit, hex, desk),
    hint: (piece) => hint(view, piece),
    about: (hex) => about(atlas, view, hex, ownerOf(hex)),
    banner: (desk) => banner(atlas, view, powers, pieces, desk, openLoop),
    panels: {
      Units: (desk) => pieces.filter((piece) => piece.own).map((piece) => pieceEntry(piece, desk)),
      Towns: (desk) => towns(atlas, view, desk),
      Cards: (desk) => hand(view, cardHexes, desk),
      Situation: () => situation(atlas, view, powers),
    },
  };
}

function territory(power, hexes) {
  const frontier = [...hexes].filter((hex) => rim(hex, hexes));
  return svg("g", { class: "regimes-land", style: { "--owner": power.colour } },
    patches(hexes, hexagon, { class: "inside" }),
    patches(frontier, (hex) => rim(hex, hexes, 28), { class: "rim" }),
    frontier.map((hex) => note(hex, power.mark, "owner", -16)));
}

function actions(atlas, view, unit, hex, desk) {
  const works = view.locations.find(({ at }) => at === hex);
  return [
    unit && ["Transfer troops", () => transfer(view, unit, desk)],
    unit && ["Change HQ", () => changeHq(atlas, view, unit, desk)],
    unit?.is_hq && unit.hq && ["Make it a top HQ", () => desk.propose(makeTopHq(atlas, unit))],
    works && [`Production at ${works.name}`, () => desk.propose(production(atlas, view, works))],
  ];
}

export const outcome = ({ winners, verdict }) =>
  `${winners.length ? `Victory for ${winners.join(" and ")}` : "No seat won"}${verdict ? ` (${verdict})` : ""}.`;

function hint(view, piece) {
  if (view.stage === "over") return outcome(view);
  if (view.active !== view.regime || view.stage === "loop") return `It is ${view.active}'s turn. Point at a hex to look at it.`;
  const attack = Object.keys(view.targets).length ? ", or point at an enemy ringed in red to attack it" : "";
  return `${piece ? `${piece.name} can't move any further.` : "Your turn."} Select a unit with a green dot or one of your towns${attack}. Press End Turn when you are done.`;
}

function about(atlas, view, hex, owner) {
  const [terrain, location] = [atlas.terrainAt(hex), atlas.locations.get(hex)];
  const works = view.locations.find(({ at }) => at === hex);
  if (terrain.sea) return [];
  return [
    owner?.name ?? "neutral",
    terrain.defence > 0 && `defence +${terrain.defence}%`,
    location && `${count(location.victory, "victory point")}, output ${location.output}`,
    location?.port && "port",
    works && `makes ${makes(works)}`,
    view.delays[hex] && `battle delay ${view.delays[hex]} AP`,
    !view.watched.includes(hex) && "out of sight",
  ];
}
