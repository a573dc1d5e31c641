// Each seat's armies stand on a shape of its own, so that owners differ by more than colour.

import { svg } from "/static/js/dom.js";

const SHAPES = [
  "M-11,0a11,11 0 1 0 22,0a11,11 0 1 0 -22,0",
  "M-10,-10h20v20h-20Z",
  "M0,-14L14,0L0,14L-14,0Z",
  "M-11,-10h22v11Q11,9 0,14Q-11,9 -11,1Z",
  "M-13,0L-7,-11h14L13,0L7,11h-14Z",
  "M0,-15L11,-5V10H-11V-5Z",
];

/** Gives the function that draws a seat's emblem. Once shapes repeat, it bears the seat's number too. */
export function emblems(table) {
  const places = new Map(table.game.seats.map((seat, place) => [seat.name, place]));
  return (seat, stretch = 1) => {
    const place = places.get(seat);
    return svg("g", { class: "emblem", style: { "--owner": table.colours[seat] } },
      svg("path", { d: SHAPES[place % SHAPES.length], transform: `scale(${stretch} 1)` }),
      places.size > SHAPES.length && svg("text", { class: "seat-number", x: -12 * stretch, y: -11 }, String(place + 1)),
    );
  };
}
