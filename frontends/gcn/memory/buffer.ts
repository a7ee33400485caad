/**
 * Untyped buffer instructions. The descriptor is read at run time like any other value, and folds away where it is
 * constant. Each dword is checked against the buffer's bounds on its own: a load outside gives zero, and a store or an
 * atomic does nothing.
 */
import type { UpdateInfo } from "../../../ir/atomics.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Scope, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";
import { Flag, type Instruction, type Opcode, type WaveSize } from "../../../isa/amd/instruction.ts";
import type { Machine, Semantics } from "../machine.ts";
import { isCoherent, Location, type Memory, transferOf } from "./transfer.ts";

const swizzleBit = 1 << 31, addLaneBit = 1 << 23;
/** The second dword of the scratch descriptor: swizzled, at an address that no host maps. */
const scratchMark = swizzleBit | 0xffff;

/** The descriptor of a wave's scratch memory. The lifter knows it again, and turns its accesses into private ones. */
export function scratchDescriptor(waveSize: WaveSize): number[] {
  const indexStride = Math.log2(waveSize / 8) << 21, resourceLevel = 1 << 24, uncheckedBounds = 2 << 28;
  return [0, scratchMark, -1, uncheckedBounds | resourceLevel | addLaneBit | indexStride];
}

/** The base address in the descriptor that starts at this register. */
export function bufferBase(m: Machine, descriptor: number): Inst {
  return m.b.pack(m.scalar(descriptor), m.b.and(m.scalar(descriptor + 1), 0xffff));
}

/** The stride in the descriptor that starts at this register. */
export function bufferStride(m: Machine, descriptor: number): Inst {
  return m.b.and(m.b.lshr(m.scalar(descriptor + 1), 16), 0x3fff);
}

/** The part of an access that goes to global memory. */
class Resource {
  private readonly base: Inst;
  private readonly stride: Inst;
  private readonly records: Inst;
  private readonly swizzled: Inst;
  private readonly indexShift: Inst;
  private readonly index: Inst;
  private readonly check: Inst;

  constructor(
    private readonly m: Machine,
    private readonly i: Instruction,
    private readonly guard: Inst,
    private readonly offset: Inst,
    private readonly scalarOffset: Inst,
  ) {
    const { b } = m, flags = m.scalar(i.base + 3), addsLane = b.ne(b.and(flags, addLaneBit), 0);
    this.base = b.add(bufferBase(m, i.base), b.resize(scalarOffset, Type.i64));
    this.stride = bufferStride(m, i.base);
    this.records = m.scalar(i.base + 2);
    this.swizzled = b.ne(b.and(m.scalar(i.base + 1), swizzleBit), 0);
    this.indexShift = b.add(b.and(b.lshr(flags, 21), 3), 3);
    this.index = b.add(i.flags & Flag.IDXEN ? m.vector(i.addr) : b.i32(0), b.select(addsLane, m.laneId(), 0));
    this.check = b.and(b.lshr(flags, 28), 3);
  }

  /** Groups of 8 to 64 records are interleaved dword by dword. */
  private swizzle(offset: Inst): Inst {
    const { b } = this.m, group = b.lshr(this.index, this.indexShift);
    const inGroup = b.sub(this.index, b.shl(group, this.indexShift));
    const row = b.shl(b.add(b.mul(group, this.stride), b.and(offset, ~3)), this.indexShift);
    return b.add(row, b.or(b.shl(inGroup, 2), b.and(offset, 3)));
  }

  /** The place of `bytes` bytes, with the bounds check in its guard. */
  at(part: number, bytes: number): Location {
    const { m, records, check } = this, { b } = m, offset = b.add(this.offset, part);
    const linear = b.add(b.mul(this.index, this.stride), offset);
    const swizzled = this.swizzled.isZero ? linear : this.swizzle(offset);
    const recordExists = b.ult(this.index, records);
    // In a raw buffer the scalar offset counts toward the size, though not toward the swizzle.
    const room = b.sub(records, b.binary(Op.umin, this.scalarOffset, records));
    const end = b.add(b.resize(b.select(this.swizzled, swizzled, offset), Type.i64), bytes);
    const inside = b.select(
      b.ult(check, 2),
      b.and(recordExists, b.or(b.eq(check, 1), b.ult(offset, this.stride))),
      b.select(b.eq(check, 2), b.ne(records, 0), b.binary(Op.ule, end, b.resize(room, Type.i64))),
    );
    const address = b.add(this.base, b.resize(b.select(this.swizzled, swizzled, linear), Type.i64));
    return new Location(m, Space.global, b.and(this.guard, inside), address, 0, isCoherent(this.i));
  }
}

/** An access through a descriptor that may be the scratch one, another, or not known to be either until it runs. */
class BufferAccess implements Memory {
  private readonly scratch: Location | null = null;
  private readonly resource: Resource | null = null;

  constructor(private readonly m: Machine, i: Instruction) {
    const { b } = m, scalarOffset = m.scalar(i.soffset);
    const offset = i.flags & Flag.OFFEN ? m.vector(i.addr + (i.flags & Flag.IDXEN ? 1 : 0)) : b.i32(0);
    const isScratch = b.eq(m.scalar(i.base + 1), scratchMark);
    if (i.flags & Flag.IDXEN && isScratch.isAllOnes) m.refuse("an index into scratch memory reaches other lanes' data");
    if (!isScratch.isZero && !(i.flags & Flag.IDXEN)) {
      // The base and the scalar offset count bytes for the whole wave, whose lanes are interleaved dword by dword.
      const frame = b.and(b.lshr(b.add(m.scalar(i.base), scalarOffset), Math.log2(m.waveSize)), ~3);
      this.scratch = new Location(m, Space.private, b.and(m.exec(), isScratch), b.add(offset, frame), i.offset);
    }
    if (!isScratch.isAllOnes) {
      this.resource = new Resource(m, i, b.and(m.exec(), b.not(isScratch)), b.add(offset, i.offset), scalarOffset);
    }
  }

  /** At most one of the two runs, and the other gives zero. */
  private either(first: Inst | undefined, second: Inst | undefined): Inst {
    if (first === undefined || second === undefined) return first ?? second!;
    const { b } = this.m, bits = intType(bitWidth(first.type));
    return b.bitcast(b.or(b.bitcast(first, bits), b.bitcast(second, bits)), first.type);
  }

  load(type: Type, offset: number): Inst {
    return this.either(this.scratch?.load(type, offset), this.resource?.at(offset, bitWidth(type) / 8).load(type, 0));
  }

  store(offset: number, value: Inst): void {
    this.scratch?.store(offset, value);
    this.resource?.at(offset, bitWidth(value.type) / 8).store(0, value);
  }

  atomic(update: UpdateInfo, offset: number, c: Inst, d?: Inst): Inst {
    const global = this.resource?.at(offset, bitWidth(c.type) / 8);
    return this.either(this.scratch?.atomic(update, offset, c, d), global?.atomic(update, 0, c, d));
  }
}

/** The semantics of a MUBUF opcode. */
export function bufferSemantics(opcode: Opcode): Semantics | undefined {
  // Dropping a cache is how this hardware acquires what others have released.
  if (opcode.name === "buffer_gl0_inv") return (m) => void m.b.nullary(Op.fence, Scope.workgroup);
  if (opcode.name === "buffer_gl1_inv") return (m) => void m.b.nullary(Op.fence, Scope.device);
  const transfer = transferOf(opcode);
  return transfer && ((m, i) => {
    if (i.flags & Flag.TFE) m.refuse("`tfe` reports on partly resident memory, which is not supported");
    transfer(m, i, new BufferAccess(m, i));
  });
}
