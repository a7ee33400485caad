/**
 * The types of a general function beyond the scalars: LLVM's, with opaque pointers. They are interned, so a `Type` stays
 * a number and equal types are one number. The table only grows, by one entry for each distinct type that a process
 * meets, and no output depends on the numbers.
 */
import { Type } from "../types.ts";

/** What a type is made of. A struct with a name is distinct from every other, and has no `fields` if it is opaque. */
export type Shape =
  | { readonly kind: "void" }
  | { readonly kind: "int"; readonly bits: number }
  | { readonly kind: "float"; readonly bits: number; readonly name: string }
  | { readonly kind: "pointer"; readonly space: number }
  | { readonly kind: "vector"; readonly element: Type; readonly count: number; readonly scalable: boolean }
  | { readonly kind: "array"; readonly element: Type; readonly count: number }
  | {
    readonly kind: "struct";
    readonly name: string | null;
    readonly fields: readonly Type[] | null;
    readonly packed: boolean;
  }
  | { readonly kind: "function"; readonly result: Type; readonly params: readonly Type[]; readonly variadic: boolean }
  /** `label`, `token`, `metadata`, `x86_amx` and target types, as LLVM spells them. */
  | { readonly kind: "other"; readonly text: string };

/** A stored shape has every kind's members, since V8 is slow to read `kind` from objects of nine layouts. */
const blank = {
  kind: undefined,
  bits: undefined,
  name: undefined,
  space: undefined,
  element: undefined,
  count: undefined,
  scalable: undefined,
  fields: undefined,
  packed: undefined,
  result: undefined,
  params: undefined,
  variadic: undefined,
  text: undefined,
};

const shapes: Shape[] = [];
const numbers = new Map<string, Type>();

function keyOf(shape: Shape): string {
  switch (shape.kind) {
    case "void":
      return "v";
    case "int":
      return `i${shape.bits}`;
    case "float":
      return `f${shape.name}`;
    case "pointer":
      return `p${shape.space}`;
    case "vector":
      return `<${shape.count} ${shape.element} ${shape.scalable}`;
    case "array":
      return `[${shape.count} ${shape.element}`;
    case "struct":
      return `{${shape.fields} ${shape.packed} ${shape.name === null ? "" : `%${shape.name}`}`;
    case "function":
      return `(${shape.result} ${shape.params} ${shape.variadic}`;
    case "other":
      return `o${shape.text}`;
  }
}

/** The type with this shape. The scalars come back as the members of `Type`. */
export function typeOf(shape: Shape): Type {
  const key = keyOf(shape);
  let type = numbers.get(key);
  if (type === undefined) numbers.set(key, type = shapes.push({ ...blank, ...shape }) - 1);
  return type;
}

/** What any type, scalar or not, is made of. */
export function shapeOf(type: Type): Shape {
  return shapes[type];
}

// The scalars take the numbers that `Type` gives them.
typeOf({ kind: "void" });
for (const bits of [1, 8, 16, 32, 64]) typeOf({ kind: "int", bits });
for (const [name, bits] of [["half", 16], ["float", 32], ["double", 64]] as const) {
  typeOf({ kind: "float", bits, name });
}

/** Whether a type is void or one of the scalars that every pass and back end knows. */
export function isScalarType(type: Type): boolean {
  return type <= Type.f64;
}
