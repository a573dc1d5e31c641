// Keeping the list of games fresh.

import { freshPage, updateFrom } from "./live.js";

const EVERY_MS = 15_000;

// A look that fails is made up for by the next.
const look = () => document.hidden || freshPage(location.href).then(updateFrom, () => {});

setInterval(look, EVERY_MS);
document.addEventListener("visibilitychange", look);
