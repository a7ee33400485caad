/** Flat, global and scratch instructions: how each forms its address. */
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction, Opcode } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { isCoherent, Location, transferOf } from "./transfer.ts";

/** A vector address, or a scalar one plus an unsigned vector offset. */
function globalAddress(m: Machine, i: Instruction): Inst {
  if (i.base === NONE) return m.vector64(i.addr);
  return m.b.add(m.scalar64(i.base), m.b.resize(m.vector(i.addr), Type.i64));
}

/** The `addtid` forms go to consecutive dwords by lane. */
function laneAddress(m: Machine, i: Instruction): Inst {
  if (i.base === NONE) m.refuse("this form needs a scalar address");
  return m.b.add(m.scalar64(i.base), m.b.resize(m.b.shl(m.laneId(), 2), Type.i64));
}

function scratchAddress(m: Machine, i: Instruction): Inst {
  return m.b.add(i.addr === NONE ? m.b.i32(0) : m.vector(i.addr), i.base === NONE ? 0 : m.scalar(i.base));
}

/** The semantics of an opcode of these formats. */
export function flatSemantics(opcode: Opcode): Semantics | undefined {
  const { format, name } = opcode, transfer = transferOf(opcode);
  const space = format === "flat" ? Space.generic : format === "global" ? Space.global : Space.private;
  const address = format === "scratch" ? scratchAddress : name.endsWith("_addtid") ? laneAddress : globalAddress;
  return transfer &&
    ((m, i) => transfer(m, i, new Location(m, space, m.exec(), address(m, i), i.offset, isCoherent(i))));
}
