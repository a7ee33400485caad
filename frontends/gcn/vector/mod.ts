/** The vector ALU: finds the row that says what an opcode does. */
import type { Opcode } from "../../../isa/amd/instruction.ts";
import type { Semantics } from "../machine.ts";
import { byteRows } from "./bytes.ts";
import { carryRows } from "./carry.ts";
import { compareRow } from "./compare.ts";
import { convertRows } from "./convert.ts";
import { divisionRows } from "./division.ts";
import { exponentRows } from "./exponent.ts";
import { floatRows } from "./float.ts";
import { integerRows } from "./integer.ts";
import { laneRows } from "./lanes.ts";
import { mixedRows } from "./mixed.ts";
import { moveRows } from "./move.ts";
import type { Rows } from "./row.ts";

const rows: Rows = {
  ...moveRows,
  ...integerRows,
  ...carryRows,
  ...byteRows,
  ...floatRows,
  ...exponentRows,
  ...divisionRows,
  ...convertRows,
  ...mixedRows,
  ...laneRows,
};

/** What a vector ALU opcode does; undefined for one that is not lifted. The result is worth caching. */
export function vectorSemantics(opcode: Opcode): Semantics | undefined {
  const name = opcode.name.replace(/^v_pk_/, "v_").replace("_nc_", "_");
  const row = opcode.format === "vopc"
    ? compareRow(name)
    : rows[name] ?? rows[name.replace(/(_[bfiu])(?:16|32|64)/g, "$1*")];
  return row?.(opcode);
}
