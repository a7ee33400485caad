/** `denormals: "exact"` and the directed roundings, on hosts that flush: models on the interpreter, and lavapipe. */
import { describe, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { Flush, Round } from "../../../ir/evaluate/float.ts";
import type { Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { parseModule, printModule } from "../../../ir/text/mod.ts";
import { Type } from "../../../ir/types.ts";
import { spirv } from "../../../backends/spirv/mod.ts";
import { alignAccesses } from "../../../passes/align_accesses.ts";
import { cse } from "../../../passes/cse.ts";
import { lowerFloats, lowerRounding } from "../../../passes/lower_floats/mod.ts";
import { lowerMemory } from "../../../passes/lower_memory/mod.ts";
import { defaultHost, type Host } from "../../../pipeline/host.ts";
import { hostFloats } from "../../../pipeline/invariants/host_floats.ts";
import { describeWith } from "../../judges.ts";
import { runChecked } from "../../programs.ts";
import { Random } from "../../random.ts";
import { expectValid, useLavapipe } from "../../vulkan.ts";
import { expectTableResults, type FloatCase, floatCases, floatProgram, operandsNearDenormals } from "./cases.ts";

/** A larger sample, or another width of lavapipe, can be asked for by hand. */
const scale = Number(process.env.FLOAT_SAMPLES ?? 1);

function lowerExactly(module: Module, host: Host): Module {
  const context = { module, host, denormals: "exact" as const, warn: () => expect.fail("there should be no warning") };
  for (const pass of [alignAccesses, lowerFloats, lowerMemory, cse]) pass.run!(module.functions[0], context);
  expect(hostFloats.check(module.functions[0], context)).toEqual([]);
  return module;
}

/** What each instruction of a host flushes. */
const hosts = {
  "flushes": () => Flush.both,
  "keeps": () => Flush.none,
  "flushes in some ops": (random: Random) => random.below(4),
};

function onModel(module: Module, flush: (random: Random) => number): Module {
  const random = new Random(5);
  module.functions[0].forEach((inst) => void (inst.op.attribute === "flush" && (inst.imm = flush(random))));
  return module;
}

const kept = floatCases([Flush.none, Flush.operands, Flush.result]);
const directed = floatCases([Round.up, Round.down, Round.zero, Round.up | Flush.both]).filter(({ op }) => op.rounds);
const arithmetic = floatCases([Flush.none]).filter(({ op, type }) =>
  type !== Type.f16 && [Op.fadd, Op.fmul, Op.fma].includes(op)
);

function expectExactOnModel(cases: FloatCase[], count: number, host: Host, flush: (random: Random) => number) {
  const random = new Random(count), inputs = cases.map((each) => operandsNearDenormals(random, each, count * scale));
  const { module, launch } = floatProgram(cases, inputs);
  const buffers = interpret(onModel(lowerExactly(module, host), flush), launch);
  expectTableResults(cases, inputs, buffers, { ulps: 1, absolute: 0, flushed: [] });
}

describe.each(Object.entries(hosts))("code for an unknown host, on one that %s", (_, flush) => {
  test("every op gives the table's result", () => expectExactOnModel(kept, 128, defaultHost, flush));
  test("sums and products round once", () => expectExactOnModel(arithmetic, 2048, defaultHost, flush));
});

test("so do they with no fused multiply-add", () => {
  expectExactOnModel(arithmetic, 2048, { ...defaultHost, fusedMultiplyAdd: false }, hosts.flushes);
});

test("every direction gives the table's result", () => expectExactOnModel(directed, 256, defaultHost, hosts.flushes));

test("lower-rounding emulates the directed ops alone", () => {
  const random = new Random(1), cases = floatCases([Flush.none, Round.up]).filter(({ op }) => op.rounds);
  const inputs = cases.map((each) => operandsNearDenormals(random, each, 64)),
    { module, launch } = floatProgram(cases, inputs);
  runChecked(module, [lowerRounding]);
  expect(module.functions[0].find(Op.fdiv)).toHaveLength(3);
  expectTableResults(cases, inputs, interpret(module, launch), { ulps: 0, absolute: 0, flushed: [] });
});

test("nothing is added where the host keeps denormals, or the code flushes them", () => {
  const text = (body: string) => `function @f(%x: f32, %d: f64) -> f32 {\n${body}\nreturn %y\n}`;
  for (
    const [body, host] of [
      ["%y = fma %x, %x, %x\n%e = fmul %d, %d", { ...defaultHost, f32Denormals: "kept", f64Denormals: "kept" }],
      ["%y = fadd %x, %x flush=both\n%e = flt %d, %d", {
        ...defaultHost,
        f32Denormals: "flushed",
        f64Denormals: "kept",
      }],
    ] as const
  ) {
    const module = parseModule(text(body)), before = printModule(module);
    expect(printModule(lowerExactly(module, host))).toBe(before);
  }
});

/** 64 threads update denormals, whose bits count their units. */
const atomics = `kernel @k waveSize=8 {
  argument buffer
  %args = arguments
  %out: i64 = load constant %args
  %t = threadIndex
  %long: i64 = zext %t
  %x: f32 = bitcast %t
  %d: f64 = bitcast %long
  %0 = atomic fadd global %out, %x
  %1 = atomic fmax global %out + 4, %x
  %2 = atomic fadd global %out + 8, %d
  %3 = atomic fmin global %out + 16, %d
  %4 = atomic2 fcompareExchange global %out + 24, 1.0, %x
  %5 = atomic2 fcompareExchange global %out + 28, 1.0, %x
  return
}`;
const atomicsLaunch = () =>
  decodeLaunch({ grid: [1], block: [64], args: [{ type: "u32[]", data: [1, 0, 2, 0, 9, 0x80000000, 64, 63] }] });
const atomicsResult = [2017, 63, 2018, 0, 9, 0x80000000, 64, 0x3f800000];
const words = (bytes: Uint8Array) => [...new Uint32Array(bytes.slice().buffer)];

test("float atomics keep denormals", () => {
  const module = onModel(lowerExactly(parseModule(atomics), { ...defaultHost, floatAtomicAdd: true }), hosts.flushes);
  expect(module.functions[0].find(Op.atomic)).toEqual([]);
  expect(words(interpret(module, atomicsLaunch()).get(0)!)).toEqual(atomicsResult);
});

describeWith(["lavapipe", "spirv-val"], "on lavapipe", () => {
  const lavapipe = useLavapipe(Number(process.env.FLOAT_LANES ?? 8));

  function run(module: Module, launch) {
    const { host } = lavapipe.device, [fn] = module.functions;
    fn.kernel = { ...fn.kernel!, waveSize: host.subgroupSize };
    const { code, reflection } = spirv().emit(lowerExactly(module, host), { module, host, warn() {} });
    expectValid(code);
    return lavapipe.device.run(code, reflection[0], launch);
  }

  const single = ({ type, operands }: FloatCase) => type !== Type.f16 && operands[0] !== Type.f16;
  test.each([
    ["every op", floatCases([Flush.none]).filter((each) => each.op.attribute === "flush" && single(each)), 512],
    ["sums and products", arithmetic, 4096],
    ["rounding down", directed.filter((each) => each.flush === Round.down && single(each)), 512],
  ])("%s: the table's results", async (_, cases, count) => {
    const random = new Random(9), inputs = cases.map((each) => operandsNearDenormals(random, each, count * scale));
    const { module, launch } = floatProgram(cases, inputs);
    expectTableResults(cases, inputs, await run(module, launch), { ulps: 4, absolute: 2 ** -21, flushed: [] });
  }, 120_000);

  test("float atomics keep denormals", async () => {
    expect(words((await run(parseModule(atomics), atomicsLaunch())).get(0)!)).toEqual(atomicsResult);
  });
});
