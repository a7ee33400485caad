/** Reads the constant banks, which hold what the environment says and nothing else. */
import type { Builder } from "../../ir/builder.ts";
import { builtIn } from "../../ir/graphics/ports.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, Aperture, Space } from "../../ir/memory.ts";
import type { Data } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { hex } from "../../isa/sass/printer.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { type ConstantSlot, type SassEnvironment, slotsOf } from "./environment.ts";
import { bankWordIn, type Descriptors } from "./graphics/descriptors.ts";

const wordAccess = access(Space.constant, 4);
/** Vulkan's standard places for each number of samples, as bytes: x and then y, in 16ths of a pixel. */
const sampleLocations = { 1: [0x88, 0], 2: [0x44cc, 0], 4: [0xeaa26e26, 0], 8: [0x359db759, 0x1ffb71d3] };

/** The facts that only some kinds of shader have. */
const givenTo: { readonly [Holds in ConstantSlot["holds"]]?: readonly string[] } = {
  gridSize: ["compute"],
  blockSize: ["compute"],
  baseVertex: ["vertex"],
  baseInstance: ["vertex"],
  drawIndex: ["vertex"],
  viewIndex: ["vertex", "fragment"],
  sampleLocations: ["fragment"],
  sampleMasks: ["fragment"],
};

function slotAmong(slots: readonly ConstantSlot[], offset: number): ConstantSlot | undefined {
  for (let low = 0, high = slots.length; low < high;) {
    const middle = low + high >>> 1, slot = slots[middle];
    if (offset < slot.offset) high = middle;
    else if (offset >= slot.offset + slot.bytes) low = middle + 1;
    else return slot;
  }
}

/** The environment's slots, ready to be searched. */
export class Banks {
  /** By bank, in order of offset. */
  readonly slots: (ConstantSlot[] | undefined)[] = [];
  readonly argumentBytes: number = 0;
  /** Whether the code can learn a generic address of shared or local memory. */
  readonly hasWindows: boolean = false;
  /** The bank that has the texture handles, if just one has any. */
  readonly textureBank: number | undefined;
  private readonly contents = new Map<ConstantSlot, Int32Array>();

  constructor(readonly environment: SassEnvironment) {
    for (const slot of slotsOf(environment)) {
      (this.slots[slot.bank] ??= []).push(slot);
      if (slot.holds === "arguments") this.argumentBytes = slot.bytes;
      this.hasWindows ||= slot.holds === "sharedWindow" || slot.holds === "localWindow";
    }
    const withHandles = this.slots.filter((slots) => slots!.some(({ holds }) => holds === "texture"));
    this.textureBank = withHandles.length === 1 ? withHandles[0]![0].bank : undefined;
  }

  /** The slot that holds a byte. */
  slotAt(bank: number, offset: number): ConstantSlot | undefined {
    return slotAmong(this.slots[bank] ?? [], offset);
  }

  /** Whether this kind of shader has what a slot holds. */
  isGiven({ holds }: ConstantSlot): boolean {
    return givenTo[holds]?.includes(this.environment.stage ?? "compute") ?? true;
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
  /** The same for the slots of tables. */
  private readonly inTables = new Map<ConstantSlot, Inst[]>();
  /** Where in the module's data each `data` slot that is indexed lies. */
  private readonly placed = new Map<ConstantSlot, number>();
  private dataBytes = 0;
  private argumentsAddress: Inst | null = null;

  /** @param early Builds at the end of the entry block. */
  constructor(
    readonly banks: Banks,
    readonly descriptors: Descriptors,
    private readonly b: Builder,
    private readonly early: Builder,
  ) {}

  /** The word at an offset, which is rounded down to a multiple of 4. */
  word(bank: number, offset: number): Inst {
    const at = offset & 0xfffc, key = bank << 16 | at;
    let value = this.fixed.get(key);
    if (value === undefined) {
      const slot = this.banks.slotAt(bank, at) ?? this.refuse(`c[${hex(bank)}][${hex(offset & 0xffff)}]`);
      this.fixed.set(key, value = this.wordOf(slot, at - slot.offset));
      if (value.op === Op.load) {
        this.descriptors.origins.set(value.id, () => this.descriptors.resources.bankWord(bank, at));
      }
    }
    return value;
  }

  /** The same for an offset that is computed. A thread of `guard` that reads outside every slot traps. */
  indexed(bank: number, offset: Inst, guard: Inst): Inst {
    if (offset.isConstant) {
      return offset.imm >>> 16 === 0 ? this.word(bank, offset.imm) : this.refuse(`c[${hex(bank)}][${hex(offset.imm)}]`);
    }
    const { banks } = this, slots = banks.slots[bank] ?? this.refuse(`bank ${hex(bank)}`);
    const base = offset.op === Op.add && offset.b.isConstant ? offset.b.imm : 0, home = banks.slotAt(bank, base);
    if (base > 0 && home === undefined) {
      const message = `this counts from c[${hex(bank)}][${
        hex(base)
      }], which no slot describes; a host reads zero there`;
      this.descriptors.resources.warnings.set(this.b.origin, message);
    }
    // An index into one slot does not stray into a table's address, or into what the stage does not have.
    const reached = slots.filter((slot) => slot === home || (slot.holds !== "table" && banks.isGiven(slot)));
    const value = this.among(reached, offset, guard);
    this.indexedReads.set(value.id, { bank, offset });
    return value;
  }

  /** The same for a table. */
  inTable({ entries = [], bank, offset: place }: ConstantSlot, offset: Inst, guard: Inst): Inst {
    if (!offset.isConstant) return this.among(entries, offset, guard);
    const at = offset.imm & ~3, slot = slotAmong(entries, at);
    return slot === undefined
      ? this.refuse(`byte ${hex(at)} of the table at c[${hex(bank)}][${hex(place)}]`)
      : this.wordIn(slot, at - slot.offset);
  }

  private wordIn(slot: ConstantSlot, offset: number): Inst {
    if (slot.table === undefined) return this.word(slot.bank, slot.offset + offset);
    const words = this.inTables.get(slot) ?? this.inTables.set(slot, []).get(slot)!;
    return words[offset >> 2] ??= this.wordOf(slot, offset);
  }

  private among(slots: readonly ConstantSlot[], offset: Inst, guard: Inst): Inst {
    const { b } = this;
    let value = b.i32(0), isStray = guard;
    for (const slot of slots) {
      const within = b.and(b.sub(offset, slot.offset), ~3), isInside = b.ult(within, slot.bytes);
      value = b.or(value, this.within(slot, within, isInside));
      isStray = b.and(isStray, b.not(isInside));
    }
    if (!isStray.isZero) b.create(Op.trap, Type.void, isStray);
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

  private within(slot: ConstantSlot, offset: Inst, isInside: Inst): Inst {
    const { b } = this;
    if (slot.holds === "uniforms") {
      this.early.atEnd(b.fn.entry).origin = b.origin;
      return bankWordIn(b, isInside, this.descriptors.bufferOf(slot), offset);
    }
    if (slot.holds !== "arguments" && slot.holds !== "data") {
      let value = b.i32(0);
      for (let at = 0; at < slot.bytes; at += 4) {
        value = b.select(b.eq(offset, at), this.wordIn(slot, at), value);
      }
      return value;
    }
    if (slot.holds === "data" && !this.placed.has(slot)) {
      this.placed.set(slot, this.dataBytes);
      this.dataBytes += slot.bytes + 3 & ~3;
    }
    const address = b.add(b.nullary(slot.holds === "data" ? Op.data : Op.arguments), b.resize(offset, Type.i64));
    return b.load(Type.i32, isInside, address, this.placed.get(slot) ?? 0, wordAccess);
  }

  private wordOf(slot: ConstantSlot, offset: number): Inst {
    const b = this.early.atEnd(this.b.fn.entry), { holds } = slot;
    const { stage = "compute", samples, sampleShading } = this.banks.environment;
    if (!this.banks.isGiven(slot)) {
      throw new Refusal(
        `c[${hex(slot.bank)}][${hex(slot.offset)}] holds \`${holds}\`, which a ${stage} shader is not given`,
      );
    }
    b.origin = this.b.origin;
    switch (holds) {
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
      case "blockSize":
        return b.nullary(holds === "gridSize" ? Op.groupCount : Op.groupSize, offset >>> 2);
      case "sharedWindow":
      case "localWindow":
        return b.i32(offset === 0 ? 0 : slot.holds === "sharedWindow" ? Aperture.shared : Aperture.private);
      case "baseVertex":
      case "baseInstance":
      case "drawIndex":
      case "viewIndex":
        return builtIn(b, holds);
      case "sampleLocations":
        return samples === undefined
          ? this.descriptors.wordOf(slot, offset)
          : b.i32(sampleLocations[samples][offset >> 2]);
      case "sampleMasks":
        // For each sample, 16 bits that say which are shaded with it.
        if (samples === undefined) return this.descriptors.wordOf(slot, offset);
        return b.i32(sampleShading === false ? (2 ** samples - 1) * 0x10001 : 0x20001 << offset / 2);
      default:
        return this.descriptors.wordOf(slot, offset);
    }
  }

  private refuse(what: string): never {
    throw new Refusal({
      message: `the environment does not say what ${what} holds`,
      help: "add it to `constants`; see docs/sass.md",
    });
  }
}
