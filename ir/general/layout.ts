/** Where the parts of a type lie in memory, by the rules of LLVM's data layout string. */
import type { Type } from "../types.ts";
import { type Shape, shapeOf } from "./types.ts";

/** Thrown for a layout string that cannot be read, and for a type that has no size. */
export class LayoutError extends Error {
  override readonly name = "LayoutError";
}

/** The place that a type takes in memory. */
export interface Layout {
  /** The bytes that a load or store touches. */
  readonly storeSize: number;
  /** The distance between neighbours in an array. */
  readonly size: number;
  readonly align: number;
  /** Of a struct's fields. */
  readonly offsets: readonly number[];
}

/** The layouts that apply to a module which gives none. */
export const defaultLayouts = {
  amdgcn: "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-" +
    "p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-A5",
  nvptx: "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32",
} as const;

/** What LLVM takes for whatever a layout string leaves out. */
const implied = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0";

/** The first multiple of `align` that is not below `offset`. */
export function alignUp(offset: number, align: number): number {
  return Math.ceil(offset / align) * align;
}

function naturalAlignment(bits: number): number {
  return 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
}

/** A data layout string, read. */
export class DataLayout {
  readonly bigEndian: boolean = false;
  /** By the letter of a specification, then by its width or address space: the numbers that follow, in bits. */
  private readonly rules = { p: new Map(), i: new Map(), f: new Map(), v: new Map(), a: new Map<number, number[]>() };
  private readonly layouts = new Map<Type, Layout>();

  constructor(text: string) {
    for (const specification of `${implied}-${text}`.split("-")) {
      if (specification === "E") this.bigEndian = true;
      const letter = specification[0];
      if (!(letter in this.rules)) continue;
      const [key, ...numbers] = specification.slice(1).split(":");
      const [first, second] = numbers.map(Number), align = letter === "p" ? second : first;
      const aligns = align >= 8 ? (align & align - 1) === 0 : align === 0 && letter === "a";
      if (!/^[a-z]*\d*$/.test(key) || !aligns || (letter === "p" && !(Number.isInteger(first) && first > 0))) {
        throw new LayoutError(`the data layout has the malformed part \`${specification}\``);
      }
      this.rules[letter as "a"].set(Number(key.replace(/^[a-z]+/, "")), [first, second]);
    }
  }

  /** The width of a pointer in an address space. */
  pointerBits(space: number): number {
    return this.pointerRule(space)[0];
  }

  /** The width of an integer, a float, a pointer or a vector, whose elements have no padding between them. */
  bitsOf(type: Type): number {
    const shape = shapeOf(type);
    if (shape.kind === "int" || shape.kind === "float") return shape.bits;
    if (shape.kind === "pointer") return this.pointerBits(shape.space);
    if (shape.kind === "vector" && !shape.scalable) return shape.count * this.bitsOf(shape.element);
    throw new LayoutError(`${describeUnsized(shape)} has no size`);
  }

  /** A type's layout. */
  of(type: Type): Layout {
    return this.layouts.get(type) ?? this.layOut(type);
  }

  private layOut(type: Type): Layout {
    let layout: Layout | undefined;
    // Named structs can nest deeper than the call stack, so the parts are laid out first, from a list.
    for (const work = [type]; work.length > 0;) {
      const next = work[work.length - 1], before = work.length;
      for (const part of partsOf(shapeOf(next))) if (!this.layouts.has(part)) work.push(part);
      if (work.length === before) this.layouts.set(work.pop()!, layout = this.layouts.get(next) ?? this.compute(next));
    }
    return layout!;
  }

  private pointerRule(space: number): number[] {
    return this.rules.p.get(space) ?? this.rules.p.get(0);
  }

  private compute(type: Type): Layout {
    const shape = shapeOf(type), offsets: number[] = [];
    let storeSize = 0, align = 1;
    if (shape.kind === "array") {
      const element = this.layouts.get(shape.element)!;
      storeSize = element.size * shape.count;
      align = element.align;
    } else if (shape.kind === "struct" && shape.fields !== null) {
      for (const field of shape.fields) {
        const layout = this.layouts.get(field)!, fieldAlign = shape.packed ? 1 : layout.align;
        offsets.push(storeSize = alignUp(storeSize, fieldAlign));
        storeSize += layout.size;
        align = Math.max(align, fieldAlign);
      }
      storeSize = alignUp(storeSize, align);
      if (!shape.packed) align = Math.max(align, this.rules.a.get(0)![0] / 8);
    } else {
      const bits = this.bitsOf(type);
      storeSize = Math.ceil(bits / 8);
      align = this.alignmentOf(shape, bits);
    }
    if (storeSize > Number.MAX_SAFE_INTEGER) throw new LayoutError("a type has more than 2^53 bytes");
    return { storeSize, size: alignUp(storeSize, align), align, offsets };
  }

  private alignmentOf(shape: Shape, bits: number): number {
    if (shape.kind === "pointer") return this.pointerRule(shape.space)[1] / 8;
    if (shape.kind !== "int") {
      const rule = this.rules[shape.kind === "float" ? "f" : "v"].get(bits);
      return rule === undefined ? naturalAlignment(bits) : rule[0] / 8;
    }
    // An integer with no rule of its own takes that of the next wider one, or else of the widest.
    const widths = [...this.rules.i.keys()].sort((x, y) => x - y);
    return this.rules.i.get(widths.find((width) => width >= bits) ?? widths[widths.length - 1])[0] / 8;
  }
}

function partsOf(shape: Shape): readonly Type[] {
  return shape.kind === "array" ? [shape.element] : shape.kind === "struct" ? shape.fields ?? [] : [];
}

/** Words for a type that has no size. */
export function describeUnsized(shape: Shape): string {
  if (shape.kind === "struct") return shape.fields === null ? `the opaque type %${shape.name}` : "a struct";
  if (shape.kind === "vector") return "a scalable vector";
  return `the type ${shape.kind === "other" ? shape.text : shape.kind}`;
}
