/** The guest's memory, as instructions reach it through the buffers of the plan. */
import { loadScalars, type Places } from "../../../ir/graphics/amd/bound_memory.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { NONE, NULL } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { isCoherent, Location, type Memory } from "../memory/transfer.ts";

const { i32, i64 } = Type;

/** Memory at such places, for the active lanes. */
export function memoryAt(m: Machine, i: Instruction, places: Places): Memory {
  const location = (offset: number, type: Type): Location => {
    const { address, inside } = places.at(offset, bitWidth(type) / 8);
    return new Location(m, Space.global, m.b.and(m.exec(), inside), address, 0, isCoherent(i));
  };
  return {
    load: (type, offset) => location(offset, type).load(type, 0),
    store: (offset, value) => location(offset, value.type).store(0, value),
    atomic: (update, offset, c, d) => location(offset, c.type).atomic(update, 0, c, d),
  };
}

/**
 * A scalar load through a pointer or a V# of the guest's. One at a fixed distance from a pointer is how descriptors are
 * read, and the host does it as it evaluates the plan.
 */
export function loadFromGuest(m: Machine, i: Instruction, words: number[], type: Type, signed: boolean): void {
  const { b, resources } = m, { planner } = resources, bytes = bitWidth(type) / 8, isPointer = words.length === 2;
  const hasOffset = i.soffset !== NONE && i.soffset !== NULL, offset = i.offset - (i.offset & bytes - 1);
  const register = hasOffset ? b.and(m.scalar(i.soffset), -bytes) : b.i32(0), changes = isCoherent(i) || m.rereads;
  if (isPointer && bytes === 4 && !changes) {
    const distance = hasOffset ? resources.trace(i, i.soffset, register) : null;
    if (distance !== undefined) {
      const base = resources.address(words);
      const address = distance === null ? base : planner.apply(Op.add, 64, base, planner.apply(Op.zext, 64, distance));
      for (let word = 0; word < i.dstDwords; word++) {
        m.setScalar(i.dst + word, planner.emit(b, planner.load(address, offset + 4 * word)));
      }
      return;
    }
  }
  const aux = changes ? access(Space.global, bytes, isCoherent(i)) : access(Space.constant, bytes);
  loadScalars(m, words, b.add(b.resize(register, i64), offset), type, i.dstDwords, aux)
    .forEach((value, word) => m.setScalar(i.dst + word, b.resize(value, i32, signed)));
}
