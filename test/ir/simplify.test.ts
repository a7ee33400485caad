/** The builder's rewrites keep every value of random expression graphs. */
import { expect, test } from "vitest";
import { Builder } from "../../ir/builder.ts";
import { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { printModule } from "../../ir/text/mod.ts";
import { Type } from "../../ir/types.ts";
import { verify } from "../../ir/verify.ts";
import { Random } from "../random.ts";
import { edgeValues, evaluate, randomValue, type Typing, typings } from "./evaluate/cases.ts";

const paramTypes = [...Op.param.T, Type.i1, Type.i1, Type.i32];
const edges = Object.values(Type).map((type) => type === Type.void ? [] : edgeValues(type));

/** Few ops and few types at a time, so that the patterns of the rules do arise. */
const families: [ops: string, types: Type[]][] = [
  ["and or xor not select", [Type.i1]],
  ["and or not", [Type.i1]],
  ["select eq ne ult ule slt sle zext and not", [Type.i1, Type.i32]],
  ["add sub mul umulh udiv urem and or xor not shl lshr ashr umin umax smin smax", [Type.i32]],
  ["add sub and or xor not shl lshr ashr", [Type.i8, Type.i64, Type.i32]],
  ["zext sext trunc and eq ne", [Type.i1, Type.i8, Type.i16, Type.i32, Type.i64]],
  ["pack high trunc zext sext ashr", [Type.i32, Type.i64]],
  ["fmin fmax fneg", [Type.f32]],
  ["bitcast select fneg fabs", [Type.i1, Type.i32, Type.f32]],
  [typings.map(({ op }) => op.name).join(" "), Op.param.T.slice()],
];

function start(simplifying: boolean) {
  const fn = new Fn("f", null, paramTypes), b = new Builder(fn).atEnd(fn.addBlock());
  b.simplifying = simplifying;
  return { fn, b, values: fn.params.slice(), module: { functions: [fn], data: null, origins: () => null } };
}

/** The same graph, built as it is and with simplification. */
function buildBoth(choices: Typing[], random: Random) {
  const sides = [start(false), start(true)], [plain] = sides;
  for (let step = 0; step < 24; step++) {
    const { op, result, operands } = random.pick(choices);
    const picks = operands.map((type) => {
      const known = plain.values.flatMap((value, i) => value.type === type ? [i] : []);
      if (random.chance(0.8)) return random.pick(known.slice(-random.pick([1, 2, 4, 30])));
      return random.chance(0.3) ? random.pick([0n, 1n, 31n, -1n]) : random.pick(edges[type]);
    });
    for (const { fn, b, values } of sides) {
      const [x, y, z] = picks.map((pick, i) =>
        typeof pick === "number"
          ? values[pick]
          : fn.constant(operands[i], Number(BigInt.asIntN(32, pick)), Number(BigInt.asIntN(32, pick >> 32n)))
      );
      values.push(b.emit(op, result, x, y, z));
    }
  }
  for (const { b } of sides) b.return();
  return sides;
}

function run({ fn, values }: ReturnType<typeof start>, inputs: bigint[]): bigint[] {
  const results = inputs.slice();
  const read = (x: Inst): bigint => x.isConstant ? BigInt(x.aux >>> 0) << 32n | BigInt(x.imm >>> 0) : results[x.id];
  fn.forEach((inst) => {
    if (inst.op.terminator) return;
    const operands = inst.op.operands.map((_, i) => inst.operand(i));
    const typing = { op: inst.op, result: inst.type, operands: operands.map(({ type }) => type) };
    results[inst.id] = evaluate(typing, operands.map(read), inst.imm);
  });
  return values.map(read);
}

test.each(families)("rewrites are exact and well typed: %#", (names, types) => {
  const choices = typings.filter(({ op, result, operands }) =>
    names.split(" ").includes(op.name) && [result, ...operands].every((type) => types.includes(type))
  );
  let saved = 0;
  for (let seed = 0; seed < 250; seed++) {
    const random = new Random(seed), [plain, simple] = buildBoth(choices, random);
    expect(verify(simple.fn, simple.module).map(({ message }) => message)).toEqual([]);
    expect(simple.values.map(({ type }) => type).join()).toBe(plain.values.map(({ type }) => type).join());
    saved += simple.values.length - new Set(simple.values).size;
    for (let trial = 0; trial < 6; trial++) {
      const inputs = paramTypes.map((type) => trial & 1 ? random.pick(edges[type]) : randomValue(random, type));
      if (run(simple, inputs).join() === run(plain, inputs).join()) continue;
      expect.fail(`seed ${seed}, inputs ${inputs}:\n${printModule(plain.module)}\n${printModule(simple.module)}`);
    }
  }
  expect(saved).toBeGreaterThan(0);
});
