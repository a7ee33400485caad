/** Flat, global and scratch instructions: how each forms its address. */
import { boundPointer } from "../../../ir/graphics/amd/bound_memory.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction, Opcode } from "../../../isa/amd/instruction.ts";
import { FLAT_SCRATCH_HI, FLAT_SCRATCH_LO, M0, NONE } from "../../../isa/amd/operand.ts";
import { memoryAt } from "../graphics/bound_memory.ts";
import type { Machine, Semantics } from "../machine.ts";
import { isCoherent, Location, type Memory, transferOf } from "./transfer.ts";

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

/** Refuses a word of FLAT_SCRATCH's base that is not the one that the wave was given, which is 0. */
export function checkScratchBase(m: Machine, word: Inst): void {
  // In a kernel with no scratch memory, LLVM may add an offset that the hardware was never asked for.
  if (word.isZero || m.b.fn.kernel!.privateBytes === 0) return;
  // A guest's driver says where its scratch memory is, and nothing else may go there.
  if (m.resources.hasGuest && !word.isConstant) return;
  m.refuse("flat scratch is set to something other than the wave's own scratch memory");
}

/** Before gfx9 the low register has a size. A kernel that never goes through the pair to scratch need not set it. */
function checkScratchRegisters(m: Machine, major: number): void {
  for (let code = major < 9 ? FLAT_SCRATCH_HI : FLAT_SCRATCH_LO; code <= FLAT_SCRATCH_HI; code++) {
    const word = m.scalar(code);
    if (word.op !== Op.undef && word.op !== Op.phi) checkScratchBase(m, word);
  }
}

/** Moves those of 32 registers that M0 has a bit for, each to or from its own dword. */
function moveBlock(m: Machine, i: Instruction, space: Space, address: Inst): void {
  const { b } = m, chosen = m.scalar(M0);
  for (let word = 0; word < 32; word++) {
    const lanes = b.and(m.exec(), b.ne(b.and(chosen, 1 << word), 0));
    if (lanes.isZero) continue;
    const memory = new Location(m, space, lanes, address, i.offset + word * 4, isCoherent(i));
    if (i.data === NONE) m.setVector(i.dst + word, memory.load(Type.i32, 0), lanes);
    else memory.store(0, m.vector(i.data + word));
  }
}

/** The memory at a pointer of the guest's; null if the address is the host's. */
function guestMemory(m: Machine, i: Instruction, byLane: boolean): Memory | null {
  const { b, resources } = m;
  if (i.base === NONE) return resources.expectHost(m, i, m.vector(i.addr));
  const words = resources.addressed(m, i, i.base, 2, "the address");
  const distance = b.resize(byLane ? b.shl(m.laneId(), 2) : m.vector(i.addr), Type.i64);
  return words && memoryAt(m, i, boundPointer(m, words, i.data !== NONE, m.b.add(distance, i.offset)));
}

/** The semantics of an opcode of these formats. */
export function flatSemantics({ format, meaning, generation }: Opcode): Semantics | undefined {
  const space = format === "flat" ? Space.generic : format === "global" ? Space.global : Space.private;
  const address = format === "scratch" ? scratchAddress : meaning.endsWith("_addtid") ? laneAddress : globalAddress;
  if (meaning.endsWith("_block")) {
    return (m, i) => {
      if (m.resources.hasGuest && space !== Space.private) m.refuse("a block of a guest's memory cannot be moved");
      moveBlock(m, i, space, address(m, i));
    };
  }
  const transfer = transferOf(meaning), checks = generation.flatScratch === "registers" && format !== "global";
  return transfer && ((m, i) => {
    if (checks) checkScratchRegisters(m, generation.major);
    const bound = m.resources.hasGuest && space !== Space.private ? guestMemory(m, i, address === laneAddress) : null;
    transfer(m, i, bound ?? new Location(m, space, m.exec(), address(m, i), i.offset, isCoherent(i)));
  });
}
