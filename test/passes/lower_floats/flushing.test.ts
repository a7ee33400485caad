/** A host that flushes f32 denormals in some ops and keeps them in others, as NVIDIA's driver does. */
import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { probeResult } from "../../../executors/vulkan/float_probe.ts";
import { Flush } from "../../../ir/evaluate/float.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { lowerFloats } from "../../../passes/lower_floats/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { runChecked } from "../../programs.ts";
import { Random } from "../../random.ts";
import { expectRewrite } from "../rewriting.ts";
import { expectTableResults, floatCases, floatProgram, operandsNearDenormals } from "./cases.ts";

const host = { ...defaultHost, f32Flushing: ["fma", "rsqrt", "sqrt", "log2", "exp2"] };

test("every op that flushes gives the table's result", () => {
  const random = new Random(1), cases = floatCases([Flush.both]).filter(({ operands }) => operands[0] === Type.f32);
  const inputs = cases.map((each) => operandsNearDenormals(random, each, 512));
  const { module, launch } = floatProgram(cases, inputs);
  runChecked(module, [lowerFloats], host);
  module.functions[0].forEach((inst) => {
    if (inst.op.attribute === "flush") inst.imm = host.f32Flushing.includes(inst.op.name) ? Flush.both : Flush.none;
  });
  expect(module.functions[0].find(Op.fma).length).toBeGreaterThan(10);
  expectTableResults(cases, inputs, interpret(module, launch), { ulps: 2, absolute: 2 ** -21, flushed: [] });
});

test("a sum or a product is one fma", () => {
  const body = (...lines) => `function @f(%x: f32, %y: f32) -> f32 {\n${lines.join(" flush=both\n")}\n}`;
  expectRewrite(
    lowerFloats,
    body("%a = fmul %x, %y", "%b = fsub %a, %y", "%c = rsqrt %b", "return %c"),
    body("%a = fma %x, %y, -0.0", "%b = fma %y, -1.0, %a", "%c = rsqrt %b", "return %c"),
    host,
  );
});

test("the probe lists an op only if it flushed in every trial", () => {
  const least = 2 ** -126, general = [2 ** -46, least / 2, least * 4, 0];
  const flushing = (...singles) =>
    probeResult(32, new Uint8Array(Float32Array.of(...Array(11).fill(0), ...general, ...singles).buffer)).flushing;
  expect(flushing(0, 0, 0, least, least, Infinity, 0, -Infinity, 0)).toEqual(host.f32Flushing);
  expect(flushing(0, 0, least / 4, least, least, 2 ** 64, 0, -Infinity, 0)).toEqual(["sqrt", "log2", "exp2"]);
});

test("the probe calls an op exact only if every trial was", () => {
  const least = 2 ** -126, ulp = 2 ** -23, extremes = [-0, 0, -0, 0, -0, 0, -0, -0, 0, least / 4];
  const quotients = [1 / (2 - ulp), (-1 - 2 * ulp) / (2 - ulp), (1 + ulp) / -130, least / 16, 0.25];
  const exact = (results) =>
    probeResult(32, new Uint8Array(Float32Array.of(...Array(24).fill(0), ...results).buffer)).exact;
  expect(exact([...quotients, ...extremes])).toEqual(["fdiv", "fmin", "fmax"]);
  expect(exact([0.5, ...quotients.slice(1), 0, ...extremes.slice(1)])).toEqual(["fmax"]);
});

test("a host's own exact division is left alone, and flushed where the kernel asks", () => {
  const body = (line) => `function @f(%x: f32, %y: f32) -> f32 {\n${line}\nreturn %q\n}`;
  const flush = (to, from) => `%${to} = fma %${from}, 1.0, -0.0 flush=both\n`, exact = { ...host, exactOps: ["fdiv"] };
  expectRewrite(lowerFloats, body("%q = fdiv %x, %y"), undefined, exact);
  const flushed = `${flush("n", "x")}${flush("d", "y")}%r = fdiv %n, %d\n${flush("q", "r")}`;
  expectRewrite(lowerFloats, body("%q = fdiv %x, %y flush=both"), body(flushed), exact);
});
