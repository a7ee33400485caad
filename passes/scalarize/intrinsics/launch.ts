/** What both vendors' intrinsics on the launch and on address spaces are built from. */
import type { Inst } from "../../../ir/instruction.ts";
import type { Holding } from "../../../ir/kernel.ts";
import { Space } from "../../../ir/memory.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Window } from "../memory.ts";
import { castPointer } from "../pointers.ts";
import { type Call, type Row, type Rows, scalar } from "./row.ts";

/** The names of the axes. */
export const axes = ["x", "y", "z"] as const;

/** A row for each axis, whose name ends in it. */
export function perAxis(prefix: string, op: OpInfo): Rows {
  return Object.fromEntries(axes.map((axis, i): [string, Row] => [`${prefix}.${axis}`, ({ b }) => [b.nullary(op, i)]]));
}

/** The wave's place in its workgroup. */
export const waveNumber: Row = ({ b, waveSize }) => [b.lshr(b.nullary(Op.threadIndex), Math.log2(waveSize))];

/** A fact that only the host knows. */
export function launchFact({ cx }: Call, holds: Holding): Inst {
  const address = cx.hiddenArea(holds, 4, [{ offset: 0, bytes: 4, holds }]);
  return new Window(cx, { space: Space.constant, address }, 4).read(Type.i32, 0);
}

/** Whether a generic pointer has this high word. */
export const isInAperture = (aperture: number): Row => scalar(({ b }, address) => b.eq(b.high(address), aperture));

/** `addrspacecast`. */
export const cast: Row = (c) => c.columns(1).map(([pointer]) => castPointer(c.cx, pointer, c.element));

/** Ends the thread. What follows the call still needs a block, which nothing reaches once the branch is folded. */
export const exit: Row = ({ b }) => {
  const end = b.fn.addBlock(), rest = b.fn.addBlock();
  b.branch(b.fn.true, end, rest);
  b.atEnd(end).return();
  b.atEnd(rest);
  return [];
};
