/**
 * Local rewrites, shared by the builder and the `fold` pass. All are exact, and each looks at a bounded number of
 * instructions. A commutative op has its constant, if any, on the right.
 */
import type { Builder } from "./builder.ts";
import { Slots } from "./evaluate/slots.ts";
import type { Inst } from "./instruction.ts";
import type { OpInfo } from "./op_info.ts";
import { byOp, Op } from "./ops.ts";
import { booleanRules } from "./rewrites/boolean.ts";
import { integerRules } from "./rewrites/integer.ts";
import type { Rule } from "./rewrites/rule.ts";
import { Type } from "./types.ts";

const slots = new Slots();
const onBooleans = byOp<Rule>(booleanRules);
const onOthers = byOp<Rule>(integerRules);

/** A value equal to the instruction described but simpler, built at the builder's position; null if there is none. */
export function simplify(
  builder: Builder,
  op: OpInfo,
  type: Type,
  a: Inst,
  b: Inst | null,
  c: Inst | null,
  imm: number,
): Inst | null {
  if (a.op === Op.const && op.evaluate !== null && (b === null || b.isConstant) && (c === null || c.isConstant)) {
    slots.type = type;
    slots.from = a.type;
    slots.imm = imm;
    slots.aLow = a.imm;
    slots.aHigh = a.aux;
    if (b !== null) slots.bLow = b.imm, slots.bHigh = b.aux;
    if (c !== null) slots.cLow = c.imm, slots.cHigh = c.aux;
    op.evaluate(slots);
    return builder.fn.constant(type, slots.low, slots.high);
  }
  const rule = (type === Type.i1 ? onBooleans[op.id] : undefined) ?? onOthers[op.id];
  return rule === undefined ? null : rule(builder, type, a, b!, c!, imm);
}
