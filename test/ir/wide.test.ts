/** 64-bit arithmetic that was done in halves is whole again, and gives the same. */
import { expect, test } from "vitest";
import { Builder } from "../../ir/builder.ts";
import { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { LiveValues } from "../../ir/analyses/live_values.ts";
import { Random } from "../random.ts";
import { evaluate, randomValue } from "./evaluate/cases.ts";

type Halves = readonly [Inst, Inst];

/** Random sums and shifts in halves. With `slips`, a count or an operand is now and then not the one that fits. */
function build(seed: number, simplifying: boolean, slips: boolean): Fn {
  const random = new Random(seed), fn = new Fn("f", null, [Type.i64, Type.i64, Type.i32, Type.i32], Type.i64);
  const b = new Builder(fn).atEnd(fn.addBlock()), word = () => random.pick(fn.params.slice(2));
  const slip = <T>(right: T, wrong: T): T => slips && random.chance(0.1) ? wrong : right;
  b.simplifying = simplifying;
  const leaf = (): Halves => {
    const wide = random.pick(fn.params.slice(0, 2)), x = word(), count = 1 + random.below(31);
    const rest = (op) => b.binary(op, slip(x, word()), slip(32 - count, count));
    return random.pick<() => Halves>([
      () => [b.low(wide), b.high(wide)],
      () => {
        const [first, second] = [x, word()].map((factor) => b.resize(factor, Type.i64, count > 16));
        const [sum, other] = [word(), word()].map((addend) => b.add(b.mul(first, second), b.pack(addend, word())));
        return [b.low(sum), b.high(slip(sum, other))];
      },
      () => [x, b.ashr(x, slip(31, 30))],
      () => [b.shl(x, count), rest(random.pick([Op.ashr, Op.lshr]))],
    ])();
  };
  const value = (depth: number): Halves => {
    if (depth === 0) return leaf();
    const [low, high] = value(depth - 1), count = 1 + random.below(31);
    if (depth === 1 && low.op !== Op.shl && random.chance(0.3)) {
      return [b.shl(low, count), b.or(b.shl(high, slip(count, 1)), b.lshr(low, slip(32 - count, 2)))];
    }
    const [otherLow, otherHigh] = leaf(), sum = b.add(low, otherLow);
    const carry = b.resize(b.ult(sum, slip(random.pick([low, otherLow]), word())), Type.i32);
    return [sum, b.add(random.chance(0.5) ? b.add(high, otherHigh) : b.add(otherHigh, high), carry)];
  };
  b.return(b.pack(...value(random.below(3))));
  return fn;
}

function run(fn: Fn, inputs: bigint[]): bigint {
  const values = inputs.slice(), read = (x: Inst) => x.isConstant ? BigInt(x.imm >>> 0) : values[x.id];
  for (let inst = fn.entry.first!; inst.op !== Op.return; inst = inst.next!) {
    const operands = inst.op.operands.map((_, i) => inst.operand(i));
    const typing = { op: inst.op, result: inst.type, operands: operands.map(({ type }) => type) };
    values[inst.id] = evaluate(typing, operands.map(read), 0);
  }
  return read(fn.entry.last!.operand(0));
}

test("the value stays", () => {
  for (let seed = 0; seed < 600; seed++) {
    const random = new Random(seed), [plain, simple] = [false, true].map((on) => build(seed, on, seed % 2 === 0));
    for (let trial = 0; trial < 4; trial++) {
      const inputs = plain.params.map(({ type }) => randomValue(random, type));
      expect(run(simple, inputs), `seed ${seed}`).toBe(run(plain, inputs));
    }
  }
});

test("no carry is left", () => {
  for (let seed = 0; seed < 200; seed++) {
    const fn = build(seed, true, false);
    LiveValues.sweep(fn);
    expect(fn.find(Op.ult).length, `seed ${seed}`).toBe(0);
  }
});
