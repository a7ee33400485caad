import { test } from "vitest";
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

test.each([-16, -1, 0, 3, 16])("quotients and roots round once from estimates %i units off", (ulps) => {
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
  runChecked(module, [lowerFloats], { ...defaultHost, fusedMultiplyAdd: false });
  degrade(module.functions[0], ulps);
  expectTableResults(cases, inputs, interpret(module, launch), { ulps: 0, absolute: 0, flushed: [] });
});
