/** Every op that the table can evaluate, at every type, on edge and random operands in vector registers. */
import { test } from "vitest";
import { ops } from "../../../ir/ops.ts";
import { sample } from "../../conformance/corpus.ts";
import { expectTableResults } from "../op_table.ts";
import { build, targets } from "./tools.ts";

// Each op meets one target, and they take turns.
const cases = ops.filter((op) => op.evaluate !== null).flatMap((op) =>
  sample(targets, targets.length, op.id % targets.length).map((target) => ({ op, name: op.name, target }))
);

test.each(cases)(
  "$name on $target",
  ({ op, target }) => expectTableResults({ run: (module, launch) => build(module, target).run(launch) }, op, true),
  120_000,
);
