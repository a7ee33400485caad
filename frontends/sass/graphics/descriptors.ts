/** The slots that hold resources, as one function reads them. */
import type { Builder } from "../../../ir/builder.ts";
import { Tracer } from "../../../ir/graphics/planner.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { ConstantSlot } from "../environment.ts";
import type { Resources } from "./resources.ts";

const wordAccess = access(Space.constant, 4);
/** How much of an address's arithmetic is searched for a table. */
const maxSteps = 24;

/** A buffer as the host has placed it. */
export interface Placed {
  readonly address: Inst;
  readonly bytes: Inst;
}

/** A word of a buffer that serves as a bank. Past its end, which is rounded up to 16 bytes, it gives zero. */
export function bankWordIn(b: Builder, guard: Inst, { address, bytes }: Placed, offset: Inst): Inst {
  const isInside = b.and(guard, b.ult(b.and(offset, ~15), bytes));
  return b.load(Type.i32, isInside, b.add(address, b.resize(offset, Type.i64)), 0, wordAccess);
}

/**
 * The guest's addresses never reach the code. A buffer's descriptor holds the host's address for it. A table's address
 * is 0 under a high word that only marks it, so a load from there is replaced by the slot that it would have read.
 */
export class Descriptors {
  /** By the id of an instruction, a way to make the plan value that it equals. */
  readonly origins = new Map<number, () => number>();
  /** By the id of its mark, each table whose address has been read. */
  readonly tables = new Map<number, { readonly table: ConstantSlot; readonly mark: Inst }>();
  private readonly placed = new Map<ConstantSlot, Placed>();
  /** By the id of a bank handle's low word: its high word, and its buffer. */
  private readonly bankHandles = new Map<number, [high: Inst, Placed]>();
  private readonly handleWords = new Map<ConstantSlot, Inst[]>();
  /** By a buffer and an offset in 16 bytes, whether that lies in it. */
  private readonly rows = new Map<number, Inst>();
  private readonly tracer: Tracer;

  /**
   * @param early Builds at the end of the entry block.
   * @param writesMemory Whether the code may write to a buffer.
   */
  constructor(readonly resources: Resources, private readonly early: Builder, private readonly writesMemory: boolean) {
    this.tracer = new Tracer(resources.planner, ({ id }) => this.origins.get(id)?.());
  }

  /** The plan value that a word always has; undefined if it depends on the thread, or on the path taken. */
  trace(word: Inst): number | undefined {
    return this.tracer.trace(word);
  }

  /** The buffer of a slot. */
  bufferOf(slot: ConstantSlot): Placed {
    let placed = this.placed.get(slot);
    if (placed === undefined) {
      const { early: b, resources } = this, planned = resources.bufferIn(slot), { address, bytes } = planned;
      const index = resources.planner.buffer({ ...planned, written: slot.holds === "buffer" && this.writesMemory });
      this.placed.set(
        slot,
        placed = { address: b.nullary(Op.bufferAddress, index), bytes: b.nullary(Op.bufferBytes, index) },
      );
      if (address !== null && bytes !== null) {
        this.origins.set(placed.address.id, () => address).set(placed.bytes.id, () => bytes);
      }
    }
    return placed;
  }

  /** A word of a slot that holds a resource, or whatever else the guest must supply. */
  wordOf(slot: ConstantSlot, offset: number): Inst {
    const { early: b, resources } = this;
    switch (slot.holds) {
      case "uniforms": {
        // The four words of a row share a guard, and so a branch.
        const { address, bytes } = this.bufferOf(slot), key = address.id * 4096 + (offset >> 4);
        if (!this.rows.has(key)) this.rows.set(key, b.ult(b.i32(offset & ~15), bytes));
        return b.load(Type.i32, this.rows.get(key)!, address, offset, wordAccess);
      }
      case "buffer": {
        const { address, bytes } = this.bufferOf(slot);
        return offset === 0 ? b.low(address) : offset === 4 ? b.high(address) : offset === 8 ? bytes : b.i32(0);
      }
      case "bankHandle":
        return this.bankHandleOf(slot)[offset >> 2] ?? b.i32(0);
      case "table": {
        const last = slot.entries!.at(-1);
        if (offset !== 4) return b.i32(offset === 8 && last !== undefined ? last.offset + last.bytes : 0);
        const mark = resources.planner.emit(b, resources.wordOf(slot, offset));
        this.tables.set(mark.id, { table: slot, mark });
        return mark;
      }
      case "texture": {
        // Code may test for the null handle. A host that binds by `binding` alone gives no handle, but has a texture.
        const value = resources.wordOf(slot, offset), given = resources.planner.emit(b, value);
        const handle = slot.binding === undefined ? given : b.binary(Op.umax, given, 1);
        this.origins.set(handle.id, () => value);
        return handle;
      }
      default:
        return resources.planner.emit(b, resources.wordOf(slot, offset));
    }
  }

  /** A bank handle has an address in its low 45 bits and a size in the rest, both in units of 16 bytes. */
  private bankHandleOf(slot: ConstantSlot): Inst[] {
    if (!this.handleWords.has(slot)) {
      const { early: b } = this, placed = this.bufferOf(slot), units = b.lshr(placed.address, 4), low = b.low(units);
      const size = b.lshr(b.add(b.binary(Op.umin, placed.bytes, 0x10000), 15), 4);
      const high = b.or(b.high(units), b.shl(size, 13));
      this.handleWords.set(slot, [low, high]);
      this.bankHandles.set(low.id, [high, placed]);
    }
    return this.handleWords.get(slot)!;
  }

  /** The buffer that a bank handle gives. */
  bankAt(b: Builder, low: Inst, high: Inst): Placed {
    const known = this.bankHandles.get(low.id);
    if (known?.[0] === high) return known[1];
    if (low.op === Op.phi && this.bankHandles.size > 0) this.resources.waitFor("values");
    return { address: b.shl(b.pack(low, b.and(high, 0x1fff)), 4), bytes: b.shl(b.lshr(high, 13), 4) };
  }

  /** The table that an address was computed from, if any. */
  tableUnder(address: Inst): ConstantSlot | undefined {
    const work = this.tables.size === 0 ? [] : [address];
    for (let n = 0; n < work.length && n < maxSteps; n++) {
      const value = work[n], { op } = value, found = this.tables.get(value.id);
      if (found !== undefined) return found.table;
      if (op === Op.add) work.push(value.a, value.b);
      else if (op === Op.pack || op === Op.high) work.push(op === Op.pack ? value.b : value.a);
    }
  }
}

/** How far into its table an address lies. */
export function offsetInTable(b: Builder, address: Inst): Inst {
  let offset = b.i32(0);
  for (; address.op === Op.add && address.b.isConstant; address = address.a) offset = b.add(offset, b.low(address.b));
  return b.add(b.low(address), offset);
}
