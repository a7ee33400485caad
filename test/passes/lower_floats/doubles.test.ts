/** Doubles on a host that has none. `CROSSLANE_THOROUGH=1` takes a larger sample. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { Builder } from "../../../ir/builder.ts";
import { Flush, Round } from "../../../ir/evaluate/float.ts";
import { decodeFloat } from "../../../ir/evaluate/float_bits.ts";
import { Op } from "../../../ir/ops.ts";
import { isFloat, Type } from "../../../ir/types.ts";
import { lowerFloats } from "../../../passes/lower_floats/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { describeWith, judge } from "../../judges.ts";
import { useMslCpu } from "../../msl.ts";
import { runChecked } from "../../programs.ts";
import { Random } from "../../random.ts";
import { emitValid, useLavapipe } from "../../vulkan.ts";
import {
  expectTableResults,
  type FloatCase,
  floatCases,
  floatProgram,
  operandsNearDenormals,
  randomOperands,
} from "./cases.ts";

const thorough = process.env.CROSSLANE_THOROUGH === "1";
const noDoubles = { ...defaultHost, doubles: false }, exact = { ulps: 1, absolute: 0, flushed: [] };

/** The ops on f64 with these attributes, each direction only for the ops that round. */
const doubleCases = (attributes: number[]) =>
  floatCases(attributes).filter(({ op, type, operands, flush }) =>
    (type === Type.f64 || operands[0] === Type.f64) && (op.rounds || flush <= Flush.both)
  );

const edgeSizes = [0, 5e-324, 1e-323, 2 ** -1023, 2 ** -1022 - 5e-324, 2 ** -1022, 2 ** -537, 2 ** -150, 2 ** -53, 0.5];
const edges = [...edgeSizes, 1 - 2 ** -53, 1, 1 + 2 ** -52, 2 - 2 ** -52, 2.5, 3, 2 ** 31, 2 ** 53, 2 ** 63, 2 ** 512]
  .concat(2 ** 1023, Number.MAX_VALUE, Infinity, NaN).flatMap((x) => [x, -x]);

/** Every pair of edge values, with every third for `fma` if there is room; then random operands, half near denormals. */
function operandsFor(random: Random, each: FloatCase, count: number): Int32Array {
  const words = randomOperands(random, each, count), doubles = new Float64Array(words.buffer), n = edges.length;
  words.set(operandsNearDenormals(random, each, count / 2), 3 * count);
  if (!each.operands.every((type) => type === Type.f64)) return words;
  const all = n ** each.operands.length, rows = all <= count / 2 ? all : n * n;
  for (let row = 0; row < rows; row++) {
    doubles.set([
      edges[row % n],
      edges[Math.floor(row / n) % n],
      edges[rows === all ? row / n / n | 0 : random.below(n)],
    ], 3 * row);
  }
  if (each.op !== Op.fadd && each.op !== Op.fsub && each.op !== Op.fdiv && each.op !== Op.fsqrt) return words;
  // Sums that cancel or tie, and quotients and roots that are nearly exact.
  for (let at = 3 * rows; at < doubles.length; at += 12) {
    const [x, y] = doubles.subarray(at), nudge = 1 + (random.below(5) - 2) * 2 ** -52;
    if (each.op === Op.fsqrt) doubles[at] = x * x * nudge;
    else if (each.op === Op.fdiv) doubles[at] = x * y * nudge;
    else doubles[at + 1] = random.pick([x, -x]) * nudge * 2 ** -random.pick([0, 1, 52, 53, 54, random.below(70)]);
  }
  return words;
}

test("every op on f64 keeps the table's result, however it flushes and rounds", () => {
  const random = new Random(1), cases = doubleCases([0, 1, 2, 3, Round.up, Round.down, Round.zero | Flush.both]);
  const inputs = cases.map((each) => operandsNearDenormals(random, each, 256)),
    { module, launch } = floatProgram(cases, inputs);
  runChecked(module, [lowerFloats], noDoubles);
  expectTableResults(cases, inputs, interpret(module, launch), exact);
});

test.each([-32, 32])("quotients and roots round once from f32 estimates %i units off", (units) => {
  const random = new Random(units),
    cases = doubleCases([0, Round.up]).filter(({ op }) => op === Op.fdiv || op === Op.fsqrt);
  const inputs = cases.map((each) => operandsFor(random, each, 6144)), { module, launch } = floatProgram(cases, inputs);
  runChecked(module, [lowerFloats], noDoubles);
  const [fn] = module.functions, b = new Builder(fn), estimates = fn.find(Op.rcp, Op.rsqrt);
  expect(estimates).toHaveLength(4);
  for (const inst of estimates) {
    fn.replace(inst, b.bitcast(b.add(b.bitcast(b.before(inst).unary(inst.op, inst.a), Type.i32), units), Type.f32));
  }
  expectTableResults(cases, inputs, interpret(module, launch), exact);
});

describeWith(["clang-22"], "through MSL, against the CPU's doubles", () => {
  const cpu = useMslCpu({ flushDenormals: true });
  let folder: string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "crosslane-doubles-"));
    const source = fileURLToPath(new URL("doubles.c", import.meta.url));
    execFileSync(judge("clang-22")!, [
      "-frounding-math",
      "-ffp-contract=off",
      source,
      "-lm",
      "-o",
      join(folder, "cpu"),
    ]);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const inC = ({ op, type, operands }: FloatCase) =>
    !op.approximate && ![Op.fneg, Op.fabs, Op.fmin, Op.fmax, Op.ldexp].includes(op) &&
    ![type, operands[0]].some((narrow) => narrow === Type.i8 || narrow === Type.i16 || narrow === Type.f16);

  test.each(Object.entries(Round))("rounding %s", async (_, round) => {
    const count = thorough ? 2 ** 18 : round === Round.nearest ? 2 ** 14 : 6144, random = new Random(round);
    const cases = doubleCases([round]).filter((each) => inC(each) && (round === Round.nearest || each.op.rounds));
    expect(cases).toHaveLength(round === Round.nearest ? 25 : 12);
    const inputs = cases.map((each) => operandsFor(random, each, count)),
      { module, launch } = floatProgram(cases, inputs);
    const results = new Int32Array((await cpu.run(module, launch)).get(1)!.buffer), wrong: string[] = [];
    cases.forEach(({ name, type }, index) => {
      const rows = join(folder, "rows"), options = { maxBuffer: Infinity };
      writeFileSync(rows, new Uint8Array(inputs[index].buffer));
      const output = execFileSync(join(folder, "cpu"), [name.replace(/ flush.*/, ""), `${round / 4}`, rows], options);
      const expected = new Int32Array(new Uint8Array(output).buffer), actual = results.subarray(2 * count * index);
      expect(expected).toHaveLength(2 * count);
      for (let at = 0; at < 2 * count; at += 2) {
        if (expected[at] === actual[at] && expected[at + 1] === actual[at + 1]) continue;
        const isNan = (words: Int32Array) => isFloat(type) && Number.isNaN(decodeFloat(type, words[at], words[at + 1]));
        if (!isNan(expected) || !isNan(actual)) wrong.push(`${name}: ${inputs[index].subarray(3 * at, 3 * at + 6)}`);
      }
    });
    expect(wrong.slice(0, 10)).toEqual([]);
  }, 600_000);
});

describeWith(["spirv-val", "lavapipe"], "on a Vulkan device without f64", () => {
  const lavapipe = useLavapipe(8, { doubles: false });

  test("every op keeps the table's result, and the module asks for no f64", async () => {
    const random = new Random(2), cases = doubleCases([Flush.none]);
    const inputs = cases.map((each) => operandsNearDenormals(random, each, 512)),
      { module, launch } = floatProgram(cases, inputs);
    const { code, reflection } = emitValid(module, { ...lavapipe.device.host, doubles: false });
    expect(JSON.stringify(reflection[0].requires)).not.toContain("Float64");
    expectTableResults(cases, inputs, await lavapipe.device.run(code, reflection[0], launch), exact);
  }, 60_000);

  test("so do the atomics, and the phis and selects that carry an f64", async () => {
    const text = `kernel @k {
      argument buffer
      %args = arguments
      %cells: i64 = load constant %args
      %t = threadIndex
      %odd: i1 = trunc %t
      %x: f64 = utof %t
      %term = select %odd, %x, 5e-324
      %sum = atomic fadd global %cells, 5e-324:f64
      %most = atomic fmax global %cells + 8, %term
      %least: f64 = load global %cells + 24 if %odd
      %other = atomic fmin global %cells + 16, %least
      return
    }`;
    const launch = decodeLaunch({ grid: [1], block: [16], args: [{ type: "f64[]", data: [0, -1, 7, -2.5] }] });
    expect([...new Float64Array((await lavapipe.run(text, launch)).get(0)!.buffer)]).toEqual([
      16 * 5e-324,
      15,
      -2.5,
      -2.5,
    ]);
  });
});
