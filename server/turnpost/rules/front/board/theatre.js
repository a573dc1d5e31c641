// The scenario's map, laid out for look-ups.

import { Grid } from "./hexes/geometry.js";

export class Theatre {
  constructor(scenario) {
    this.scenario = scenario;
    this.house = scenario.house;
    this.grid = new Grid(scenario.map);
    this.zones = new Grid(scenario.zone_map).symbols;
    this.cities = new Map(scenario.cities.map((city) => [city.at, city]));
    this.rivers = scenario.rivers.flatMap((river) => river.hexsides);
    this.rails = scenario.rails;
  }

  terrainAt = (hex) => this.scenario.terrain[this.grid.symbols.get(hex)];

  kind(unit) {
    return this.scenario.kinds[unit.kind];
  }

  /** `{zone, weather}` */
  weatherAt(view, hex) {
    return view.weather[this.zones.get(hex) - 1];
  }
}
