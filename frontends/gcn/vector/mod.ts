/** The vector ALU: finds the row that says what an opcode does. */
import type { Opcode } from "../../../isa/amd/instruction.ts";
import type { Semantics } from "../machine.ts";
import { byteFloatRows } from "./byte_floats.ts";
import { byteRows } from "./bytes.ts";
import { carryRows } from "./carry.ts";
import { compareRow } from "./compare.ts";
import { convertRows } from "./convert.ts";
import { divisionRows } from "./division.ts";
import { exponentRows } from "./exponent.ts";
import { extremumRows } from "./extrema.ts";
import { floatRows } from "./float.ts";
import { integerRows } from "./integer.ts";
import { laneRows } from "./lanes.ts";
import { mixedRows } from "./mixed.ts";
import { moveRows } from "./move.ts";
import type { Formula, Row, Rows } from "./row.ts";

const rows: Rows = {
  ...moveRows,
  ...integerRows,
  ...carryRows,
  ...byteRows,
  ...floatRows,
  ...extremumRows,
  ...exponentRows,
  ...divisionRows,
  ...convertRows,
  ...mixedRows,
  ...byteFloatRows,
  ...laneRows,
};

function rowOf(meaning: string): Row | undefined {
  const name = meaning.replace(/^v_(pk|s)_/, "v_").replace("_nc_", "_");
  return rows[meaning] ?? rows[name] ?? rows[name.replace(/(_[bfiu])(?:16|32|64)/g, "$1*")] ?? compareRow(name);
}

/** What a vector ALU opcode does; undefined for one that is not lifted. The result is worth caching. */
export function vectorSemantics(opcode: Opcode): Semantics | undefined {
  // gfx942 has the same names for 8-bit floats of other formats.
  if (opcode.meaning in byteFloatRows && opcode.generation.major < 12) return undefined;
  return rowOf(opcode.meaning)?.(opcode);
}

/** One lane's result of an arithmetic instruction or a compare, by its meaning. */
export function vectorFormula(meaning: string): Formula | undefined {
  return rowOf(meaning)?.formula;
}
