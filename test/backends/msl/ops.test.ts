/** Every op that the table can evaluate, at every type, through MSL: on edge and random operands loaded at run time. */
import { test } from "vitest";
import { ops } from "../../../ir/ops.ts";
import { describeWith } from "../../judges.ts";
import { useMslCpu } from "../../msl.ts";
import { expectTableResults } from "../op_table.ts";

describeWith(["clang-22"], "the op table on msl-cpu", () => {
  const cpu = useMslCpu();
  test.each(ops.filter((op) => op.evaluate !== null))("$name", (op) => expectTableResults(cpu, op, true));
});
