/** Prints types as LLVM 22 does. */
import type { Type } from "../../types.ts";
import { type Shape, shapeOf } from "../types.ts";
import { spellName } from "./names.ts";

const texts: (string | undefined)[] = [];

/** What follows `= type` in the definition of a struct, which is also how a literal one is written. */
export function printStructBody({ fields, packed }: Shape & { kind: "struct" }): string {
  if (fields === null) return "opaque";
  const body = fields.length === 0 ? "{}" : `{ ${fields.map(printType).join(", ")} }`;
  return packed ? `<${body}>` : body;
}

function printShape(shape: Shape): string {
  switch (shape.kind) {
    case "void":
      return "void";
    case "int":
      return `i${shape.bits}`;
    case "float":
      return shape.name;
    case "pointer":
      return shape.space === 0 ? "ptr" : `ptr addrspace(${shape.space})`;
    case "vector":
      return `<${shape.scalable ? "vscale x " : ""}${shape.count} x ${printType(shape.element)}>`;
    case "array":
      return `[${BigInt(shape.count)} x ${printType(shape.element)}]`;
    case "struct":
      if (shape.name === null) return printStructBody(shape);
      return `%${/^(0|[1-9]\d*)$/.test(shape.name) ? shape.name : spellName(shape.name)}`;
    case "function":
      return `${printType(shape.result)} (${
        [...shape.params.map(printType), ...shape.variadic ? ["..."] : []].join(", ")
      })`;
    case "other":
      return shape.text;
  }
}

/** Any type. A struct whose name is a number is a numbered one, such as `%0`. */
export function printType(type: Type): string {
  return texts[type] ??= printShape(shapeOf(type));
}
