/** NVIDIA's byte permute. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { permute } from "./bytes.ts";
import { field } from "./fields.ts";

/** Each byte is picked from `high:low` by four bits of `selectors`, the highest of which asks for its sign instead. */
export function permuteByNibbles(b: Builder, low: Inst, high: Inst, selectors: Inst): Inst {
  // Machine code widens a number to 64 bits by asking for the sign of its highest byte four times.
  if (selectors.isConstant && (selectors.imm & 0xffff) === 0xbbbb) return b.ashr(low, 31);
  const spread = [0, 1, 2, 3].map((i) => b.shl(field(b, selectors, 4 * i, 4), 8 * i)).reduce((x, y) => b.or(x, y));
  const bytes = permute(b, high, low, b.and(spread, 0x07070707)), signed = b.and(b.lshr(spread, 3), 0x01010101);
  if (signed.isZero) return bytes;
  return b.or(b.and(bytes, b.not(b.mul(signed, 0xff))), b.mul(b.and(b.lshr(bytes, 7), signed), 0xff));
}

/** For each mode, the selectors that the two low bits of the choice pick among. */
export const permuteModes: Readonly<Record<string, readonly number[]>> = {
  f4e: [0x3210, 0x4321, 0x5432, 0x6543],
  b4e: [0x5670, 0x6701, 0x7012, 0x0123],
  rc8: [0x0000, 0x1111, 0x2222, 0x3333],
  ecl: [0x3210, 0x3211, 0x3222, 0x3333],
  ecr: [0x0000, 0x1110, 0x2210, 0x3210],
  rc16: [0x1010, 0x3232, 0x1010, 0x3232],
};

/** The permute in one of {@link permuteModes}. */
export function permuteInMode(b: Builder, mode: string, low: Inst, high: Inst, choice: Inst): Inst {
  const [p, q, r, s] = permuteModes[mode], table = b.select(b.eq(b.and(choice, 2), 0), p | q << 16, r | s << 16);
  return permuteByNibbles(b, low, high, b.lshr(table, b.shl(choice, 4)));
}
