/** The sources of float instructions, which take `fneg` and `fabs` in as modifiers. */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { Modifier } from "./builder.ts";
import type { Selector } from "./selector.ts";

const changesSign = (s: Selector, value: Inst): boolean => s.is(value, Op.fneg) || s.is(value, Op.fabs);

/** A float without an `fneg` round it, and then without an `fabs`. */
export function unmodified(s: Selector, value: Inst): Inst {
  if (!changesSign(s, value)) return value;
  return value.op === Op.fneg && s.is(value.a, Op.fabs) ? value.a.a : value.a;
}

/** The bits of `Modifier` that make `unmodified(value)` the value again, as the first source. */
export function modifiersOf(s: Selector, value: Inst): number {
  if (!changesSign(s, value)) return 0;
  if (value.op === Op.fabs) return Modifier.abs;
  return s.is(value.a, Op.fabs) ? Modifier.neg | Modifier.abs : Modifier.neg;
}

/**
 * A vector instruction on IR values, in the mode that `inst` wants.
 *
 * @param flips Bits of `Modifier` to flip.
 */
export function floatInstruction(
  s: Selector,
  inst: Inst,
  meaning: string,
  a: Inst,
  b: Inst | null = null,
  c: Inst | null = null,
  flips = 0,
): number {
  const x = s.source(unmodified(s, a));
  const y = b === null ? NONE : s.source(unmodified(s, b)), z = c === null ? NONE : s.source(unmodified(s, c));
  const modifiers = modifiersOf(s, a) | (b === null ? 0 : modifiersOf(s, b) << 1) |
    (c === null ? 0 : modifiersOf(s, c) << 2);
  if (inst.op.attribute === "flush") s.mode.suit(inst);
  return s.vector(meaning, x, y, z, modifiers ^ flips);
}
