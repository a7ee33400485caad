/** Declares the functions and variables that a pasted function uses, going by how it uses them. */
import { Fn } from "../../ir/function.ts";
import { Detail, type Global } from "../../ir/general/detail.ts";
import { shapeOf } from "../../ir/general/types.ts";
import { Type } from "../../ir/types.ts";
import { AttributeSet, noAttributes } from "./attributes.ts";
import { displayName, WrittenFunction } from "./functions.ts";
import type { Reader } from "./reader.ts";
import type { GlobalSymbol } from "./symbols.ts";

/**
 * The type of what a symbol stands for: that of its first call, or what its typed pointer points to. Failing those, it
 * is a function if a constant such as `no_cfi` names it, and else a byte.
 */
export function inferredType({ types }: Reader, { calledAs, address, typeOffset }: GlobalSymbol): Type {
  if (calledAs !== Type.void) return calledAs;
  if (address === null) return types.signature(Type.void, [], true);
  const pointee = types.pointeeAt(typeOffset);
  return pointee === Type.void ? Type.i8 : pointee;
}

function spaceOf({ address }: GlobalSymbol, otherwise: number): number {
  const shape = shapeOf(address?.type ?? Type.void);
  return shape.kind === "pointer" ? shape.space : otherwise;
}

/** An external variable of a type. */
export function declareVariable(symbol: GlobalSymbol, type: Type): Global {
  const space = spaceOf(symbol, 0), prefix = space === 0 ? "external" : `external addrspace(${space})`;
  return { name: symbol.name, kind: "global", prefix, space, type, value: null, align: 0, suffix: "" };
}

/** An external function of a function type. */
export function declareFunction({ types }: Reader, symbol: GlobalSymbol, type: Type): WrittenFunction {
  const shape = shapeOf(type), { convention } = symbol, space = spaceOf(symbol, types.spaces.P);
  if (shape.kind !== "function") throw new TypeError("a function needs a function type");
  const fn = new Fn(displayName(symbol.name), null, shape.params, shape.result);
  for (const param of fn.params) (param.detail = new Detail()).attributes = noAttributes;
  const suffix = space === types.spaces.P ? "" : `addrspace(${space})`, attributes = new AttributeSet();
  return new WrittenFunction(fn, symbol, convention, suffix, shape.variadic, convention, attributes, []);
}
