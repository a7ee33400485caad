/** Which accesses to shared and private memory need no test of their address. */
import { accessesTo } from "../accesses.ts";
import type { Inst } from "../instruction.ts";
import { Space } from "../memory.ts";
import { defineAnalysis } from "./analysis.ts";
import { knownBitsOf } from "./known_bits.ts";

const localAddresses = defineAnalysis(
  "code",
  (fn) => knownBitsOf(fn, accessesTo(fn, Space.shared, Space.private).map(({ b }) => b)),
);

/** Whether a shared or private access is sure to start within the first `bytes` of its space. */
export function isWithin({ block, b, imm }: Inst, bytes: number): boolean {
  if (b.isConstant) return b.imm + imm >>> 0 < bytes;
  return imm >= 0 && imm < bytes && (~localAddresses(block!.fn).zeros(b) >>> 0) + imm < bytes;
}
