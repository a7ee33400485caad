/** Every op that the table can evaluate keeps its one result through `llc`, denormals included. */
import { test } from "vitest";
import { ops } from "../../../ir/ops.ts";
import { describeWith } from "../../judges.ts";
import { expectTableResults } from "../op_table.ts";
import { runCompiled } from "./tools.ts";

describeWith(["llc-22"], "the op table through llc", () => {
  test.each(ops.filter((op) => op.evaluate !== null))(
    "$name",
    (op) => expectTableResults({ run: runCompiled }, op, true),
  );
});
