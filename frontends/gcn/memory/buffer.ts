/**
 * Untyped buffer instructions. The descriptor is read at run time like any other value, and folds away where it is
 * constant. Each dword is checked against the buffer's bounds on its own: a load outside gives zero, and a store or an
 * atomic does nothing.
 */
import type { UpdateInfo } from "../../../ir/atomics.ts";
import { bufferBase, BufferResource } from "../../../ir/formulas/amd_buffer.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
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

/** The four words of the descriptor that starts at this register. */
export function descriptorAt(m: Machine, code: number): Inst[] {
  return [m.scalar(code), m.scalar(code + 1), m.scalar(code + 2), m.scalar(code + 3)];
}

/** An access through a descriptor that may be the scratch one, another, or not known to be either until it runs. */
class BufferAccess implements Memory {
  private readonly scratch: Location | null = null;
  private readonly resource: BufferResource | null = null;
  private readonly toResource: Inst;

  constructor(private readonly m: Machine, private readonly i: Instruction) {
    const { b } = m, scalarOffset = m.scalar(i.soffset), indexed = (i.flags & Flag.IDXEN) !== 0;
    const offset = i.flags & Flag.OFFEN ? m.vector(i.addr + +indexed) : b.i32(0), mark = m.scalar(i.base + 1);
    const isScratch = mark.isConstant || b.fn.kernel!.privateBytes > 0 ? b.eq(mark, scratchMark) : b.fn.false;
    if (indexed && isScratch.isAllOnes) m.refuse("an index into scratch memory reaches other lanes' data");
    if (!isScratch.isZero && !indexed) {
      // The base and the scalar offset count bytes for the whole wave, whose lanes are interleaved dword by dword.
      const frame = b.and(b.lshr(b.add(m.scalar(i.base), scalarOffset), Math.log2(m.waveSize)), ~3);
      this.scratch = new Location(m, Space.private, b.and(m.exec(), isScratch), b.add(offset, frame), i.offset);
    }
    this.toResource = b.and(m.exec(), b.not(isScratch));
    if (isScratch.isAllOnes) return;
    const { major } = m.generation, index = indexed ? m.vector(i.addr) : null;
    this.resource = new BufferResource(m, descriptorAt(m, i.base), major, index, b.add(offset, i.offset), scalarOffset);
  }

  /** The part of the access that goes to global memory, with the bounds check in its guard. */
  private global(offset: number, type: Type): Location | undefined {
    if (this.resource === null) return undefined;
    const { m } = this, { address, inside } = this.resource.at(offset, bitWidth(type) / 8);
    return new Location(m, Space.global, m.b.and(this.toResource, inside), address, 0, isCoherent(this.i));
  }

  /** At most one of the two runs, and the other gives zero. */
  private either(first: Inst | undefined, second: Inst | undefined): Inst {
    if (first === undefined || second === undefined) return first ?? second!;
    const { b } = this.m, bits = intType(bitWidth(first.type));
    return b.bitcast(b.or(b.bitcast(first, bits), b.bitcast(second, bits)), first.type);
  }

  load(type: Type, offset: number): Inst {
    return this.either(this.scratch?.load(type, offset), this.global(offset, type)?.load(type, 0));
  }

  store(offset: number, value: Inst): void {
    this.scratch?.store(offset, value);
    this.global(offset, value.type)?.store(0, value);
  }

  atomic(update: UpdateInfo, offset: number, c: Inst, d?: Inst): Inst {
    const global = this.global(offset, c.type);
    return this.either(this.scratch?.atomic(update, offset, c, d), global?.atomic(update, 0, c, d));
  }
}

/** gfx7's `addr64` adds a whole vector address to the base, and checks nothing. */
function unchecked(m: Machine, i: Instruction): Location {
  const { b } = m, base = bufferBase(b, [m.scalar(i.base), m.scalar(i.base + 1)]);
  const address = b.add(b.add(base, b.resize(m.scalar(i.soffset), Type.i64)), m.vector64(i.addr));
  return new Location(m, Space.global, m.exec(), address, i.offset, isCoherent(i));
}

/** The semantics of a MUBUF opcode. */
export function bufferSemantics({ meaning }: Opcode): Semantics | undefined {
  const transfer = transferOf(meaning);
  return transfer && ((m, i) => {
    if (i.flags & Flag.TFE) m.refuse("`tfe` reports on partly resident memory, which is not supported");
    transfer(m, i, i.flags & Flag.ADDR64 ? unchecked(m, i) : new BufferAccess(m, i));
  });
}
