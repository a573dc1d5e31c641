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

  /** `{zone, weather}`, with that weather's effects. */
  weatherAt(view, hex) {
    const now = view.weather[this.zones.get(hex) - 1];
    return { ...now, ...this.scenario.weather[now.weather] };
  }

  /** The percentage of their usual value that defenders have. */
  cover(hex) {
    return Math.max(this.terrainAt(hex).defence, this.cities.has(hex) ? this.house.city_defence : 0);
  }

  isAcrossRiver(one, other) {
    return this.rivers.some((banks) => banks.includes(one) && banks.includes(other));
  }

  /** The sea that a ship can reach. */
  waters(start, range) {
    const away = new Map([[start, 0]]);
    for (const [hex, steps] of away) {
      const onward = steps < range ? this.grid.beside(hex) : [];
      for (const next of onward) if (this.terrainAt(next).sea && !away.has(next)) away.set(next, steps + 1);
    }
    return [...away.keys()].filter((hex) => this.terrainAt(hex).sea);
  }
}
