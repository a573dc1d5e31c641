// The scenario's map, laid out for look-ups.

import { Grid, straightLine } from "./hexes/geometry.js";

const joined = (waypoints) =>
  [waypoints[0], ...waypoints.slice(1).flatMap((end, n) => straightLine(waypoints[n], end).slice(1))];

export class Atlas {
  constructor(scenario) {
    this.scenario = scenario;
    this.rules = scenario.rule_variables;
    this.grid = new Grid(scenario.map);
    this.roads = scenario.roads.map(joined);
    this.rails = scenario.rails.map(joined);
    this.terrains = new Map(scenario.terrain.map((terrain) => [terrain.symbol, terrain]));
    this.troopTypes = new Map(scenario.troop_types.map((kind) => [kind.name, kind]));
    this.locations = new Map(scenario.locations.map((location) => [location.at, location]));
  }

  terrainAt = (hex) => this.terrains.get(this.grid.symbols.get(hex));
}
