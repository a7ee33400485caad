/** Reads the constant banks, which hold what the environment says and nothing else. */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, Aperture, Space } from "../../ir/memory.ts";
import type { Data } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { hex } from "../../isa/sass/printer.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { type ConstantSlot, type SassEnvironment, slotsOf } from "./environment.ts";

const wordAccess = access(Space.constant, 4);

/** The environment's slots, ready to be searched. */
export class Banks {
  /** By bank, in order of offset. */
  readonly slots: (ConstantSlot[] | undefined)[] = [];
  readonly argumentBytes: number = 0;
  /** Whether the code can learn a generic address of shared or local memory. */
  readonly hasWindows: boolean = false;
  private readonly contents = new Map<ConstantSlot, Int32Array>();

  constructor(environment: SassEnvironment) {
    for (const slot of slotsOf(environment)) {
      (this.slots[slot.bank] ??= []).push(slot);
      if (slot.holds === "arguments") this.argumentBytes = slot.bytes;
      this.hasWindows ||= slot.holds === "sharedWindow" || slot.holds === "localWindow";
    }
  }

  /** The slot that holds a byte. */
  slotAt(bank: number, offset: number): ConstantSlot | undefined {
    const slots = this.slots[bank] ?? [];
    for (let low = 0, high = slots.length; low < high;) {
      const middle = low + high >>> 1, slot = slots[middle];
      if (offset < slot.offset) high = middle;
      else if (offset >= slot.offset + slot.bytes) low = middle + 1;
      else return slot;
    }
  }

  /** The words of a `data` slot. */
  wordsOf(slot: ConstantSlot): Int32Array {
    let words = this.contents.get(slot);
    if (words === undefined) {
      this.contents.set(slot, words = new Int32Array(slot.bytes + 3 >>> 2));
      for (let n = 0; n < slot.bytes; n++) words[n >>> 2] |= parseInt(slot.hex!.slice(2 * n, 2 * n + 2), 16) << 8 * n;
    }
    return words;
  }
}

/** A word of a bank that is chosen at run time, as a jump table's entry is. */
export interface IndexedRead {
  readonly bank: number;
  readonly offset: Inst;
}

/** Makes one function's reads of the banks. */
export class Constants {
  /** By the id of its result. */
  readonly indexedReads = new Map<number, IndexedRead>();
  /** By bank and offset, the words that have been read. They are read once, in the entry block. */
  private readonly fixed = new Map<number, Inst>();
  /** Where in the module's data each `data` slot that is indexed lies. */
  private readonly placed = new Map<ConstantSlot, number>();
  private dataBytes = 0;
  private argumentsAddress: Inst | null = null;

  /** @param early Builds at the end of the entry block. */
  constructor(readonly banks: Banks, private readonly b: Builder, private readonly early: Builder) {}

  /** The word at an offset, which is rounded down to a multiple of 4. */
  word(bank: number, offset: number): Inst {
    const key = bank << 16 | offset & 0xfffc;
    let value = this.fixed.get(key);
    if (value === undefined) {
      const slot = this.banks.slotAt(bank, offset & 0xfffc) ?? this.refuse(`c[${hex(bank)}][${hex(offset & 0xffff)}]`);
      this.early.atEnd(this.b.fn.entry).origin = this.b.origin;
      this.fixed.set(key, value = this.wordOf(slot, (offset & 0xfffc) - slot.offset));
    }
    return value;
  }

  /** The same for an offset that is computed. Outside every slot of its bank it gives zero, as past a bank's end. */
  indexed(bank: number, offset: Inst): Inst {
    if (offset.isConstant) return offset.imm >>> 16 === 0 ? this.word(bank, offset.imm) : this.b.i32(0);
    const { b } = this, slots = this.banks.slots[bank] ?? this.refuse(`bank ${hex(bank)}`);
    let value = b.i32(0);
    for (const slot of slots) value = b.or(value, this.within(slot, b.and(b.sub(offset, slot.offset), ~3)));
    this.indexedReads.set(value.id, { bank, offset });
    return value;
  }

  /** The banks that have a slot. */
  get described(): number[] {
    return this.banks.slots.flatMap((_, bank) => [bank]);
  }

  /** The module data that the reads need. */
  get data(): Data | null {
    const segments = [...this.placed].map(([slot, offset]) => {
      const bytes = new Uint8Array(this.banks.wordsOf(slot).buffer);
      return { offset, size: bytes.length, bytes, writable: false };
    });
    return segments.length === 0 ? null : { size: this.dataBytes, segments, relocations: [] };
  }

  private within(slot: ConstantSlot, offset: Inst): Inst {
    const { b } = this;
    if (slot.holds !== "arguments" && slot.holds !== "data") {
      let value = b.i32(0);
      for (let at = 0; at < slot.bytes; at += 4) {
        value = b.select(b.eq(offset, at), this.word(slot.bank, slot.offset + at), value);
      }
      return value;
    }
    if (slot.holds === "data" && !this.placed.has(slot)) {
      this.placed.set(slot, this.dataBytes);
      this.dataBytes += slot.bytes + 3 & ~3;
    }
    const address = b.add(b.nullary(slot.holds === "data" ? Op.data : Op.arguments), b.resize(offset, Type.i64));
    return b.load(Type.i32, b.ult(offset, slot.bytes), address, this.placed.get(slot) ?? 0, wordAccess);
  }

  private wordOf(slot: ConstantSlot, offset: number): Inst {
    const b = this.early;
    switch (slot.holds) {
      case "arguments":
        return b.load(Type.i32, b.fn.true, this.argumentsAddress ??= b.nullary(Op.arguments), offset, wordAccess);
      case "data":
        return b.i32(this.banks.wordsOf(slot)[offset >>> 2]);
      case "argumentsAddress":
        this.argumentsAddress ??= b.nullary(Op.arguments);
        return offset === 0 ? b.low(this.argumentsAddress) : b.high(this.argumentsAddress);
      case "baseGroup":
        return b.i32(0);
      case "gridSize":
        return b.nullary(Op.groupCount, offset >>> 2);
      case "blockSize":
        return b.nullary(Op.groupSize, offset >>> 2);
      case "sharedWindow":
      case "localWindow":
        return b.i32(offset === 0 ? 0 : slot.holds === "sharedWindow" ? Aperture.shared : Aperture.private);
      default:
        throw new Refusal(
          `c[${hex(slot.bank)}][${hex(slot.offset)}] holds \`${slot.holds}\`, which a launch cannot give`,
        );
    }
  }

  private refuse(what: string): never {
    throw new Refusal({
      message: `the environment does not say what ${what} holds`,
      help: "add it to `constants`; see docs/sass.md",
    });
  }
}
