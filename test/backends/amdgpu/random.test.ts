/** Random kernels give in machine code what their IR gives. */
import process from "node:process";
import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { type ProgramOptions, randomProgram } from "../../programs.ts";
import { build, targets } from "./tools.ts";

const seeds = process.env.CROSSLANE_THOROUGH ? 200 : 8;

const kinds: Record<string, ProgramOptions> = {
  "any graph": { blocks: 20 },
  "mostly uniform branches": { divergence: 0.2, crossLane: true },
  "cross-lane ops in waves of 32": { crossLane: true, padding: 32, block: 72 },
  "cross-lane ops in waves of 64": { crossLane: true, waveSize: 64, block: 100 },
  "waves of 8": { crossLane: true, waveSize: 8, padding: 8, block: 21 },
};

test.each(Object.keys(kinds))("%s", (kind) => {
  for (let seed = 0; seed < seeds; seed++) {
    const { module, launch } = randomProgram(seed, kinds[kind]), expected = interpret(module, launch);
    const target = targets[seed % targets.length];
    for (const [index, bytes] of build(module, target).run(launch)) {
      const difference = bytes.findIndex((byte, offset) => byte !== expected.get(index)![offset]);
      expect(difference, `seed ${seed} on ${target}: the first wrong byte of args[${index}]`).toBe(-1);
    }
  }
}, 600_000);
