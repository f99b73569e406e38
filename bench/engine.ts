// What Slipway itself costs, with the model out of the way. docs/benchmarks.md has the method.
import { batch } from "./engine/batch.ts";
import { bigLane } from "./engine/big-lane.ts";
import { oneLine } from "./engine/one-line.ts";
import { scale } from "./engine/scale.ts";
import { startUp } from "./engine/start-up.ts";

const MEASURES = { "start-up": startUp, "one-line": oneLine, batch, "big-lane": bigLane, scale };

const [name, ...sizes] = process.argv.slice(2);
const chosen = Object.entries(MEASURES).filter(([known]) => name === undefined || known === name);
if (chosen.length === 0) throw new Error(`Choose one of: ${Object.keys(MEASURES).join(", ")}.`);
for (const [, measure] of chosen) console.log((await measure(sizes.map(Number))).join("\n"));
