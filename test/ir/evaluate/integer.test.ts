/** The integer evaluators against the op table's summaries, restated in BigInt arithmetic. */
import { expect, test } from "vitest";
import { bitWidth } from "../../../ir/types.ts";
import { Random } from "../../random.ts";
import { describeCase, evaluate, isFloatArithmetic, operandSets, typings } from "./cases.ts";

/** The operands unsigned, the first two signed, and the first one's width and binary digits. */
type Rule = (v: { a: bigint; b: bigint; c: bigint; x: bigint; y: bigint; width: bigint; digits: string }) => unknown;

const rules: Record<string, Rule> = {
  select: ({ a, b, c }) => a ? b : c,
  add: ({ a, b }) => a + b,
  sub: ({ a, b }) => a - b,
  mul: ({ a, b }) => a * b,
  umulh: ({ a, b, width }) => a * b >> width,
  smulh: ({ x, y, width }) => x * y >> width,
  udiv: ({ a, b }) => b ? a / b : -1,
  sdiv: ({ x, y }) => y ? x / y : -1,
  urem: ({ a, b }) => b ? a % b : a,
  srem: ({ x, y }) => y ? x % y : x,
  and: ({ a, b }) => a & b,
  or: ({ a, b }) => a | b,
  xor: ({ a, b }) => a ^ b,
  not: ({ a }) => ~a,
  shl: ({ a, b, width }) => a << b % width,
  lshr: ({ a, b, width }) => a >> b % width,
  ashr: ({ x, b, width }) => x >> b % width,
  umin: ({ a, b }) => a < b ? a : b,
  umax: ({ a, b }) => a > b ? a : b,
  smin: ({ x, y }) => x < y ? x : y,
  smax: ({ x, y }) => x > y ? x : y,
  popcount: ({ digits }) => digits.replaceAll("0", "").length,
  clz: ({ digits }) => /^0*/.exec(digits)![0].length,
  ctz: ({ digits }) => /0*$/.exec(digits)![0].length,
  bitreverse: ({ digits }) => `0b${[...digits].reverse().join("")}`,
  eq: ({ a, b }) => a === b,
  ne: ({ a, b }) => a !== b,
  ult: ({ a, b }) => a < b,
  ule: ({ a, b }) => a <= b,
  slt: ({ x, y }) => x < y,
  sle: ({ x, y }) => x <= y,
  zext: ({ a }) => a,
  sext: ({ x }) => x,
  trunc: ({ a }) => a,
  bitcast: ({ a }) => a,
  pack: ({ a, b }) => b << 32n | a,
  high: ({ a }) => a >> 32n,
};

test.each(typings.filter((typing) => !isFloatArithmetic(typing)))("$name", (typing) => {
  const width = bitWidth(typing.operands[0]), wrong = [];
  for (const values of operandSets(typing, new Random(typing.op.id), 300)) {
    const [a, b = 0n, c = 0n] = values, x = BigInt.asIntN(width, a), y = BigInt.asIntN(width, b);
    const digits = a.toString(2).padStart(width, "0");
    const exact = BigInt(rules[typing.op.name]({ a, b, c, x, y, width: BigInt(width), digits }) as bigint);
    const wanted = BigInt.asUintN(bitWidth(typing.result), exact), got = evaluate(typing, values);
    if (got !== wanted) wrong.push(describeCase(typing, values, got, wanted));
  }
  expect(wrong.slice(0, 5)).toEqual([]);
});
