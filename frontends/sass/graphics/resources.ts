/** A kernel's resource plan: what its texture handles and buffer descriptors stand for. It lasts from lift to lift. */
import type { Guest, GuestAnswers } from "../../../ir/graphics/guest.ts";
import { maxBindings } from "../../../ir/graphics/images.ts";
import type { Descriptor, ImageShape, PlannedBuffer, PlannedImage } from "../../../ir/graphics/plan.ts";
import { Planner } from "../../../ir/graphics/planner.ts";
import type { NumberType } from "../../../ir/graphics/stage.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import type { ConstantSlot } from "../environment.ts";

/** A handle numbers a texture's header in its low 20 bits, and a sampler in the rest. */
const imageBits = 0xfffff, headerBytes = 32;
/** By the texture type in a header. */
const headerShapes = ["1d", "2d", "3d", "cube", "1dArray", "2dArray", "buffer", "2d", "cubeArray"] as const;
const bitwise: Readonly<Record<string, ((x: number, y: number) => number) | undefined>> = {
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  not: (x) => ~x,
};
/** How much logic is followed to the handles that one was joined from. */
const maxSteps = 16, maxSources = 4;

/** The two halves of a handle, each as the plan value of the handle that it was taken from. */
export interface Handle {
  readonly image: number;
  readonly sampler: number;
}

/** A way to use an image. */
export type Use = Omit<PlannedImage, keyof Descriptor>;

function nameOf(slot: ConstantSlot | undefined): Descriptor["slot"] {
  // A plan cannot name the later elements of an array, which are known by their words.
  return slot?.binding === undefined || slot.index ? null : [slot.set ?? 0, slot.binding];
}

/** The resources of one kernel. */
export class Resources {
  readonly planner: Planner;
  /** By address in the code, what had to be guessed or looks wrong. A later lift says it again. */
  readonly warnings = new Map<number, string>();
  /** Whether the kernel needs a plan. */
  isUsed = false;
  /** By the plan value of a handle: its slot, its halves, and the first way in which its image is used. */
  private readonly slots = new Map<number, ConstantSlot>();
  private readonly handles = new Map<number, Handle>();
  private readonly uses = new Map<number, Use>();
  private readonly known = { values: false, uses: false };
  private awaited = { values: false, uses: false };

  constructor(private readonly guest?: Guest | GuestAnswers) {
    this.planner = new Planner(guest);
  }

  /**
   * Asks for another lift, and says whether there will be one. That will know more `values`, as it has found which
   * registers each loop leaves alone; or it will know the other `uses` of each image.
   */
  waitFor(what: "values" | "uses"): boolean {
    return this.awaited[what] = !this.known[what];
  }

  /** Ends a lift, and says whether another was asked for. */
  settle(): boolean {
    const { values, uses } = this.awaited;
    Object.assign(this.known, { values: true, uses: !values });
    this.awaited = { values: false, uses: false };
    return values || uses;
  }

  /** The plan value of a word of a bank. */
  bankWord(bank: number, offset: number): number {
    this.isUsed = true;
    return this.planner.bank(bank, this.planner.constant(offset));
  }

  /** The same for a word of a slot, which may lie in a table. */
  wordOf(slot: ConstantSlot, offset: number): number {
    const { table, bank } = slot, at = slot.offset + offset;
    const value = table === undefined ? this.bankWord(bank, at) : this.planner.load(this.addressIn(table), at);
    if (slot.holds === "texture") this.slots.set(value, slot);
    return value;
  }

  /** The plan value of the address that a slot starts with. */
  addressIn(slot: ConstantSlot): number {
    return this.planner.apply(Op.pack, 64, this.wordOf(slot, 0), this.wordOf(slot, 4));
  }

  /** The buffer of a slot that holds `uniforms`, a `buffer` or a `bankHandle`. Uniforms go by their bank and offset. */
  bufferIn(slot: ConstantSlot): Omit<PlannedBuffer, "written"> {
    const { planner } = this, name = nameOf(slot);
    this.isUsed = true;
    if (slot.holds === "uniforms") {
      return {
        slot: name,
        words: [planner.constant(slot.bank), planner.constant(slot.offset)],
        address: null,
        bytes: null,
      };
    }
    const words = [this.wordOf(slot, 0), this.wordOf(slot, 4)], both = this.addressIn(slot);
    if (slot.holds === "buffer") {
      const bytes = slot.bytes < 12 ? null : this.wordOf(slot, 8);
      return { slot: name, words: bytes === null ? words : [...words, bytes], address: both, bytes };
    }
    const address = planner.apply(
      Op.lshr,
      64,
      planner.apply(Op.shl, 64, both, planner.constant(19)),
      planner.constant(15),
    );
    return { slot: name, words, address, bytes: this.apply(Op.shl, this.apply(Op.lshr, words[1], 13), 4) };
  }

  /** The halves of the handle that is this plan value. */
  handle(value: number): Handle {
    this.isUsed = true;
    if (!this.handles.has(value)) {
      this.handles.set(value, { image: this.sourceOf(value, imageBits), sampler: this.sourceOf(value, ~imageBits) });
    }
    return this.handles.get(value)!;
  }

  /** The value from which logic took these bits of another unchanged; that other one if there is none. */
  private sourceOf(value: number, mask: number): number {
    const { planner } = this, steps = [value];
    if (!(planner.at(value).op in bitwise)) return value;
    for (const step of steps) {
      const { op, operands } = planner.at(step);
      if (bitwise[op] !== undefined) steps.push(...operands.filter((operand) => !steps.includes(operand)));
      if (steps.length > maxSteps) return value;
    }
    steps.sort((x, y) => x - y);
    const sources = steps.filter((step) => !(planner.at(step).op in bitwise) && planner.at(step).op !== "constant");
    if (sources.length > maxSources) return value;
    // Bits do not mix, so it is enough to try each source as all zeros and as all ones.
    const results = Array.from({ length: 1 << sources.length }, (_, ones) => {
      const words = new Map(sources.map((source, n) => [source, -(ones >> n & 1)]));
      for (const step of steps) {
        const { op, operands: [x, y], imm } = planner.at(step);
        if (!words.has(step)) words.set(step, bitwise[op]?.(words.get(x)!, words.get(y)!) ?? imm);
      }
      return words.get(value)! & mask;
    });
    return sources.find((_, n) => results.every((bits, ones) => bits === (ones >> n & 1 ? mask : 0))) ?? value;
  }

  private apply(op: OpInfo, value: number, constant: number): number {
    return this.planner.apply(op, 32, value, this.planner.constant(constant));
  }

  /** A word of a texture's header. The guest's first two words of user data are the address of the pool of those. */
  private headerWord({ image }: Handle, index: number): number {
    const { planner } = this, pool = planner.apply(Op.pack, 64, planner.userData(0), planner.userData(1));
    const offset = this.apply(Op.mul, this.apply(Op.and, image, imageBits), headerBytes);
    return planner.load(planner.apply(Op.add, 64, pool, planner.apply(Op.zext, 64, offset)), 4 * index);
  }

  /** The type of an image's texels, if the environment or the guest says. */
  texelOf(handle: Handle): NumberType | undefined {
    const stated = this.slots.get(handle.image)?.texel;
    if (stated !== undefined || this.guest === undefined) return stated;
    // Each channel has its own type, as depth and stencil differ. The one that counts is the source of x, from 2 on.
    const word = this.headerWord(handle, 0), source = this.apply(Op.and, this.apply(Op.lshr, word, 19), 7);
    const channel = this.apply(Op.and, this.apply(Op.sub, this.apply(Op.umax, source, 2), 2), 3);
    const shifted = this.planner.apply(Op.lshr, 32, word, this.apply(Op.add, this.apply(Op.mul, channel, 3), 7));
    const kind = this.planner.assume(this.apply(Op.umin, this.apply(Op.sub, this.apply(Op.and, shifted, 7), 3), 2));
    return kind === undefined ? undefined : (["sint", "uint", "float"] as const)[kind];
  }

  /** The same for its shape. */
  shapeOf(handle: Handle): ImageShape | undefined {
    const { planner } = this, stated = this.slots.get(handle.image)?.shape;
    if (stated !== undefined || this.guest === undefined) return stated;
    const type = planner.assume(this.headerWord(handle, 4), 15 << 23);
    if (type === undefined) return undefined;
    const shape = headerShapes[type >> 23];
    if (shape === undefined) throw new Refusal(`the texture's header has the unknown type ${type >> 23}`);
    if (!shape.startsWith("2d") || !planner.assume(this.headerWord(handle, 7), 15 << 8)) return shape;
    return shape === "2d" ? "2dMultisample" : "2dMultisampleArray";
  }

  /** Whether a 2D texture is sampled by coordinates that count texels. */
  countsTexels(handle: Handle): boolean {
    const stated = this.slots.get(handle.image)?.normalized;
    if (stated !== undefined || this.guest === undefined) return stated === false;
    return this.planner.assume(this.headerWord(handle, 5), 1 << 31) === 0;
  }

  /** A way in which the code uses an image, if one has been seen. */
  useOf({ image }: Handle): Use | undefined {
    return this.uses.get(image);
  }

  /** Notes a use that has no place in the plan yet. An atomic's counts over others, as it shows the texel's type. */
  note({ image }: Handle, use: Use, isAtomic = false): void {
    if (isAtomic || !this.uses.has(image)) this.uses.set(image, use);
  }

  /** The plan's image for a use of a handle. */
  image(handle: Handle, use: Use): number {
    const { image } = handle;
    this.note(handle, use);
    return this.planner.image({ words: [image], slot: nameOf(this.slots.get(image)), ...use }) ?? tooMany("images");
  }

  /** The plan's sampler. */
  sampler({ sampler }: Handle, compares: boolean): number {
    return this.planner.sampler({ words: [sampler], slot: nameOf(this.slots.get(sampler)), compares }) ??
      tooMany("samplers");
  }
}

function tooMany(what: string): never {
  throw new Refusal(`the shader has over ${maxBindings} ${what}`);
}
