/** AMDGPU's intrinsics on memory: the atomics that came before `atomicrmw` had them, and copies into shared memory. */
import { intType, Type } from "../../../ir/types.ts";
import { fence, readModifyWrite } from "../atomics.ts";
import { Window } from "../memory.ts";
import { locate } from "../pointers.ts";
import type { Row, Rows } from "./row.ts";

/** LLVM's numbers for the orderings: acquire is 4, release 5, and those above are both. */
const atomic = (operation: string): Row => (c) => {
  const ordering = c.count > 2 ? c.immediate(2) : 0;
  if (ordering >= 5) fence(c.cx, "");
  const old = readModifyWrite(c.cx, operation, c.value(0), c.value(1));
  if (ordering === 4 || ordering > 5) fence(c.cx, "");
  return old;
};

/** Each lane copies to its own place after a base. A place has 4 bytes, zero-extended if need be, or 16. */
const copyToShared: Row = (c) => {
  const { b, cx } = c, bytes = c.immediate(2), offset = c.immediate(3), { space, address } = locate(cx, c.value(1));
  if (![1, 2, 4, 12, 16].includes(bytes)) c.refuse("the size must be 1, 2, 4, 12 or 16");
  const from = new Window(cx, locate(cx, c.value(0)), Math.min(bytes, 4));
  const to = new Window(cx, { space, address: b.add(address, b.mul(c.laneId(), bytes > 4 ? 16 : 4)) }, 4);
  for (let at = 0; at < bytes; at += 4) {
    to.write(b.resize(from.read(intType(8 * Math.min(bytes, 4)), offset + at), Type.i32), offset + at);
  }
  return [];
};

/** The rows of this family. */
export const amdMemoryRows: Rows = {
  "atomic.inc": atomic("uinc_wrap"),
  "atomic.dec": atomic("udec_wrap"),
  "atomic.cond.sub.u32": atomic("usub_cond"),
  "global.atomic.csub": atomic("usub_sat"),
  "{ds,global.atomic,flat.atomic}.fadd": atomic("fadd"),
  "{ds,global.atomic,flat.atomic}.fmin{,.num}": atomic("fmin"),
  "{ds,global.atomic,flat.atomic}.fmax{,.num}": atomic("fmax"),
  "{global.load.lds,load.to.lds}": copyToShared,
};
