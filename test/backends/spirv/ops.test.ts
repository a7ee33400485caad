/** Every op that the table can evaluate, at every type, on lavapipe: on edge and random operands loaded at run time. */
import { test } from "vitest";
import { Op, ops } from "../../../ir/ops.ts";
import { describeWith } from "../../judges.ts";
import { useLavapipe } from "../../vulkan.ts";
import { expectTableResults } from "../op_table.ts";

describeWith(["spirv-val", "lavapipe"], "the op table on lavapipe", () => {
  // At 8 lanes its arithmetic needs no cure, so this is the code that a GPU gets.
  const lavapipe = useLavapipe(8, { faults: [] });
  test.each(ops.filter((op) => op.evaluate !== null))("$name", (op) => expectTableResults(lavapipe, op));
});

describeWith(["spirv-val", "lavapipe"], "the ops that lavapipe crashes on or gets wrong at 16 lanes", () => {
  const lavapipe = useLavapipe(16);
  const cured = [Op.pack, Op.and, Op.urem, Op.bitreverse, Op.fneg, Op.fmin, Op.floor, Op.ceil, Op.rint, Op.fconvert];
  test.each(cured)("$name", (op) => expectTableResults(lavapipe, op));
});
