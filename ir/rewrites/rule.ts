/** The shape of a local rewrite. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpName } from "../ops.ts";
import type { Type } from "../types.ts";

/** Gives a simpler value for an op with this result type, these operands and this attribute, or null. */
export type Rule = (b: Builder, type: Type, x: Inst, y: Inst, z: Inst, imm: number) => Inst | null;

/** Rewrites by the name of their op. */
export type Rules = { readonly [Name in OpName]?: Rule };
