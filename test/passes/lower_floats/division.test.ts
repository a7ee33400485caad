import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { Builder } from "../../../ir/builder.ts";
import { Flush } from "../../../ir/evaluate/float.ts";
import { decodeFloat, encodeFloatHigh, encodeFloatLow } from "../../../ir/evaluate/float_bits.ts";
import type { Fn } from "../../../ir/function.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { lowerFloats } from "../../../passes/lower_floats/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { runChecked } from "../../programs.ts";
import { Random } from "../../random.ts";
import { expectTableResults, floatCases, floatProgram, randomOperands } from "./cases.ts";

/** Makes the function compute as a poor host would: no denormals, and approximations this many units off. */
function degrade(fn: Fn, ulps: number) {
  const b = new Builder(fn);
  fn.forEach((inst) => {
    if (inst.op.attribute === "flush") inst.imm = Flush.both;
    if (!inst.op.approximate) return;
    const bits = b.before(inst).bitcast(b.unary(inst.op, inst.a), Type.i32);
    fn.replace(inst, b.bitcast(b.add(bits, ulps), Type.f32));
  });
}

const cases = floatCases([Flush.none]).filter(({ op }) => op === Op.fdiv || op === Op.fsqrt);

// Only a host that fuses tries a guess first.
const hosts = [-16, -1, 0, 3, 16].flatMap((ulps) => [[ulps, false], [ulps, true]] as const);

test.each(hosts)("quotients and roots round once from estimates %i units off, fused: %s", (ulps, fusedMultiplyAdd) => {
  const random = new Random(100 + ulps), inputs = cases.map((each) => randomOperands(random, each, 4096));
  cases.forEach(({ op, type }, index) => {
    // Every other dividend or square is a rounded product, whose result is as good as exact.
    for (let at = 0, words = inputs[index]; at < words.length; at += 12) {
      const x = decodeFloat(type, words[at], words[at + 1]);
      const product = x * (op === Op.fdiv ? decodeFloat(type, words[at + 2], words[at + 3]) : x);
      words.set([encodeFloatLow(type, product), encodeFloatHigh(type, product)], at);
    }
  });
  const { module, launch } = floatProgram(cases, inputs);
  runChecked(module, [lowerFloats], { ...defaultHost, fusedMultiplyAdd });
  degrade(module.functions[0], ulps);
  expectTableResults(cases, inputs, interpret(module, launch), { ulps: 0, absolute: 0, flushed: [] });
});

test.each([Op.fdiv, Op.fsqrt])("a guess settles nearly every ordinary $name, and never one beside a tie", (op) => {
  const random = new Random(7), each = cases.filter((one) => one.op === op && one.type === Type.f32);
  const floats = new Float32Array(6 * 4096), inputs = [new Int32Array(floats.buffer)];
  const longWays = () => {
    const { module, launch } = floatProgram(each, inputs), [fn] = module.functions;
    runChecked(module, [lowerFloats]);
    expectTableResults(each, inputs, interpret(module, launch), { ulps: 0, absolute: 0, flushed: [] });
    fn.find(Op.phi)[0].setOperand(1, new Builder(fn).constant(Type.f32, -1));
    return new Float32Array(interpret(module, launch).get(1)!.slice().buffer).filter((x) => x === -1).length;
  };
  floats.forEach((_, i) => floats[i] = i % 600 === 0 ? 0 : (1 + random.below(2 ** 24)) * 2 ** (random.below(60) - 40));
  expect(longWays()).toBeLessThan(4);
  // 1 / (2 - ulp) and the root of 1 + ulp are both a hair from half way between two floats.
  floats.forEach((_, i) => floats[i] = op === Op.fsqrt ? 1 + 2 ** -23 : i % 6 === 0 ? 1 : 2 - 2 ** -23);
  expect(longWays()).toBe(4096);
});
