import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { Flush } from "../../../ir/evaluate/float.ts";
import { decodeFloat, encodeFloatHigh, encodeFloatLow } from "../../../ir/evaluate/float_bits.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { lowerFloats } from "../../../passes/lower_floats/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { runChecked } from "../../programs.ts";
import { Random } from "../../random.ts";
import { expectTableResults, type FloatCase, floatCases, floatProgram, randomOperands } from "./cases.ts";

const unfusedAndKeeping = { ...defaultHost, fusedMultiplyAdd: false, f32Denormals: "kept" as const };
const plain = floatCases([Flush.none]);

function expectExact(cases: FloatCase[], inputs: Int32Array[], modern = false) {
  const { module, launch } = floatProgram(cases, inputs);
  runChecked(module, [lowerFloats], modern ? defaultHost : unfusedAndKeeping);
  expectTableResults(cases, inputs, interpret(module, launch), { ulps: 1, absolute: 0, flushed: [] });
}

test.each([true, false])("every float op keeps the table's result, on a modern host: %s", (modern) => {
  const random = new Random(+modern), cases = floatCases(Object.values(Flush));
  expect(cases.length).toBeGreaterThan(300);
  expectExact(cases, cases.map((each) => randomOperands(random, each, 256)), modern);
});

test.each(plain.filter(({ op, operands }) => op === Op.fma || op === Op.ldexp || operands[0] === Type.i64))(
  "$name rounds once",
  (each) => expectExact([each], [randomOperands(new Random(7), each, 8192)]),
);

test.each(plain.filter(({ op, operands }) => op === Op.fconvert && operands[0] === Type.f16))(
  "$name, for every f16",
  (each) => {
    expectExact([each], [new Int32Array(6 * 65536).map((_, i) => i % 6 === 0 ? i / 6 : 0)]);
  },
);

test.each(plain.filter(({ op, type }) => op === Op.fconvert && type === Type.f16))(
  "$name, at every f16 and on both sides of every tie",
  (each) => {
    const [from] = each.operands,
      step = from === Type.f32 ? 2 ** -23 : 2 ** -52,
      words = new Int32Array(6 * 4 * 0x7c00);
    for (let bits = 0; bits < 0x7c00; bits++) {
      const x = decodeFloat(Type.f16, bits, 0), tie = (x + Math.min(decodeFloat(Type.f16, bits + 1, 0), 65536)) / 2;
      [x, tie * (1 - step), tie, tie * (1 + step)].forEach((magnitude, i) => {
        const value = bits & 2 ? -magnitude : magnitude;
        words.set([encodeFloatLow(from, value), encodeFloatHigh(from, value)], 6 * (4 * bits + i));
      });
    }
    expectExact([each], [words]);
  },
);
