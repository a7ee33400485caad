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

const host = { ...defaultHost, f32Flushing: ["exp2", "log2", "sqrt", "rsqrt", "fma"] };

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
    probeResult(32, new Uint8Array(Float32Array.of(...Array(7).fill(0), ...general, ...singles).buffer)).flushing;
  expect(flushing(0, 0, 0, least, least, Infinity, 0, -Infinity, 0)).toEqual(host.f32Flushing);
  expect(flushing(0, 0, least / 4, least, least, 2 ** 64, 0, -Infinity, 0)).toEqual(["exp2", "log2", "sqrt"]);
});
