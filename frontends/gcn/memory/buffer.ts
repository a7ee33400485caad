/**
 * Untyped buffer instructions. The descriptor is read at run time like any other value, and folds away where it is
 * constant. Each dword is checked against the buffer's bounds on its own: a load outside gives zero, and a store or an
 * atomic does nothing.
 */
import type { UpdateInfo } from "../../../ir/atomics.ts";
import { bufferBase, BufferResource } from "../../../ir/formulas/amd_buffer.ts";
import { addsLane, boundBuffer, boundPointer, type Places } from "../../../ir/graphics/amd/bound_memory.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";
import { Flag, type Instruction, type Opcode, type WaveSize } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { memoryAt } from "../graphics/bound_memory.ts";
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

/** What gfx7's `addr64` adds to the base: a whole vector address, which it does not check. */
function wideOffset(m: Machine, i: Instruction): Inst {
  return m.b.add(m.b.resize(m.scalar(i.soffset), Type.i64), m.vector64(i.addr));
}

function wideAddress(m: Machine, i: Instruction): Inst {
  return m.b.add(bufferBase(m.b, [m.scalar(i.base), m.scalar(i.base + 1)]), wideOffset(m, i));
}

/** The descriptor's words, if it is a guest's. With `addr64` only the base counts, and one of zero says nothing. */
function guestWords(m: Machine, i: Instruction): number[] | null {
  const { resources } = m;
  if (!resources.hasGuest || m.b.eq(m.scalar(i.base + 1), scratchMark).isAllOnes) return null;
  if (i.flags & Flag.ADDR64 && m.scalar(i.base).isZero) return resources.expectHost(m, i, m.vector(i.addr));
  return resources.addressed(m, i, i.base, i.flags & Flag.ADDR64 ? 2 : 4, "the buffer's descriptor");
}

/** The places of an access that is not to scratch memory. */
export function placesOf(m: Machine, i: Instruction, words: number[] | null = guestWords(m, i)): Places {
  const { b } = m, indexed = (i.flags & Flag.IDXEN) !== 0;
  if (i.flags & Flag.ADDR64) {
    if (words !== null) return boundPointer(m, words, i.data !== NONE, m.b.add(wideOffset(m, i), i.offset));
    const address = b.add(wideAddress(m, i), i.offset);
    return { at: (part) => ({ address: b.add(address, part), inside: b.fn.true }) };
  }
  if (b.eq(m.scalar(i.base + 1), scratchMark).isAllOnes || words !== null && m.stage !== null && addsLane(m, words)) {
    m.refuse(
      "this reaches memory that the lanes of a wave share out, and is no plain access to `localBytes` of scratch",
    );
  }
  const index = indexed ? m.vector(i.addr) : null;
  const offset = b.add(i.flags & Flag.OFFEN ? m.vector(i.addr + +indexed) : b.i32(0), i.offset);
  if (words !== null) {
    const records = m.scalar(i.base + 2), scalarOffset = m.scalar(i.soffset);
    return boundBuffer(m, words, { writes: i.data !== NONE, records, index, offset, scalarOffset });
  }
  return new BufferResource(m, descriptorAt(m, i.base), m.generation.major, index, offset, m.scalar(i.soffset));
}

function memoryOf(m: Machine, i: Instruction): Memory {
  const { b } = m, words = guestWords(m, i);
  if (words === null) {
    if (!(i.flags & Flag.ADDR64)) return new BufferAccess(m, i);
    return new Location(m, Space.global, m.exec(), wideAddress(m, i), i.offset, isCoherent(i));
  }
  // A guest's driver makes its own descriptor for scratch memory.
  if (b.fn.kernel!.privateBytes > 0 && !(i.flags & (Flag.IDXEN | Flag.ADDR64)) && addsLane(m, words)) {
    const frame = b.and(b.lshr(m.scalar(i.soffset), Math.log2(m.waveSize)), ~3);
    return new Location(
      m,
      Space.private,
      m.exec(),
      b.add(frame, i.flags & Flag.OFFEN ? m.vector(i.addr) : 0),
      i.offset,
    );
  }
  return memoryAt(m, i, placesOf(m, i, words));
}

/** The semantics of a MUBUF opcode. */
export function bufferSemantics({ meaning }: Opcode): Semantics | undefined {
  const transfer = transferOf(meaning);
  return transfer && ((m, i) => {
    if (i.flags & Flag.TFE) m.refuse("`tfe` reports on partly resident memory, which is not supported");
    transfer(m, i, memoryOf(m, i));
  });
}
