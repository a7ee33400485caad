/**
 * How a value of any type is held in scalars.
 *
 * | type | pieces |
 * | --- | --- |
 * | an integer of up to 64 bits | one, of the next native width, with zeros above |
 * | a wider integer | i32 limbs, the lowest first, with zeros above |
 * | half, float, double | itself |
 * | any other float | its bits, as an integer |
 * | a pointer | its address: i32 in shared and private memory, else i64 |
 * | a vector, an array or a struct | the pieces of its elements, in order |
 */
import { describeUnsized, LayoutError } from "../../ir/general/layout.ts";
import { isScalarType, shapeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Type } from "../../ir/types.ts";
import type { Target } from "../../ir/general/target.ts";

/** The scalars that hold one value. */
export type Pieces = readonly Inst[];

/** A general value in the new function. */
export interface Value {
  readonly type: Type;
  readonly pieces: Pieces;
}

/** The most parts that a value may have, at all its levels together. Memory of any size can still be copied. */
const maxPieces = 16384;

/** The widest integer. A product's code grows with the square of the width. */
export const maxIntegerBits = 4096;

/** How deep the type of a value may nest. */
export const maxNesting = 256;

/** The type of each piece of an integer. */
export function carrierOf(bits: number): Type {
  return bits > 64
    ? Type.i32
    : bits > 32
    ? Type.i64
    : bits > 16
    ? Type.i32
    : bits > 8
    ? Type.i16
    : bits > 1
    ? Type.i8
    : Type.i1;
}

/** How many pieces an integer has. */
export function limbCount(bits: number): number {
  return bits > 64 ? Math.ceil(bits / 32) : 1;
}

/** A vector's element type; any other type itself. */
export function elementOf(type: Type): Type {
  const shape = shapeOf(type);
  return shape.kind === "vector" ? shape.element : type;
}

/** The pieces of a type. */
export interface Flattened {
  readonly types: readonly Type[];
  /** For a struct, the index of each field's first piece. */
  readonly starts: readonly number[];
  /** The pieces and the empty parts, which cost time too. */
  readonly weight: number;
  readonly depth: number;
}

/** Flattens types for one target, each once. It throws a `LayoutError` for a type that cannot be held in scalars. */
export class Flattener {
  private readonly target: Target;
  private readonly known: (Flattened | undefined)[] = [];

  constructor(target: Target) {
    this.target = target;
  }

  /** @param level How many aggregates the type lies within. */
  of(type: Type, level = 0): Flattened {
    const flat = level > maxNesting ? undefined : this.known[type] ??= this.flatten(type, level);
    if (flat !== undefined && flat.depth <= maxNesting) return flat;
    throw new LayoutError(`the type of a value may nest ${maxNesting} deep at most`);
  }

  /** The width of the integer that holds an integer, a pointer or the bits of a float. */
  bitsOf(type: Type): number {
    const shape = shapeOf(type);
    if (shape.kind === "int" || shape.kind === "float") return shape.bits;
    if (shape.kind === "pointer") return this.target.addressBits(shape.space);
    throw new LayoutError(`${describeUnsized(shape)} has no layout, so a GPU cannot hold a value of it`);
  }

  private flatten(type: Type, level: number): Flattened {
    const shape = shapeOf(type), types: Type[] = [], starts: number[] = [];
    let weight = 0, depth = 0;
    const append = (part: Type): void => {
      const flat = this.of(part, level + 1);
      weight += Math.max(1, flat.weight);
      depth = Math.max(depth, flat.depth + 1);
      if (weight > maxPieces) throw new LayoutError(`a value may have ${maxPieces} parts at most; keep it in memory`);
      for (const piece of flat.types) types.push(piece);
    };
    if (isScalarType(type)) {
      if (type !== Type.void) weight = types.push(type);
    } else if (shape.kind === "array" || (shape.kind === "vector" && !shape.scalable)) {
      for (let i = 0; i < shape.count; i++) append(shape.element);
    } else if (shape.kind === "struct" && shape.fields !== null) {
      for (const field of shape.fields) {
        starts.push(types.length);
        append(field);
      }
    } else if (shape.kind !== "other" || shape.text !== "token") {
      const bits = this.bitsOf(type);
      if (bits > maxIntegerBits) throw new LayoutError(`i${bits} is wider than the limit of ${maxIntegerBits} bits`);
      while (weight < limbCount(bits)) weight = types.push(carrierOf(bits));
    }
    return { types, starts, weight, depth };
  }
}
