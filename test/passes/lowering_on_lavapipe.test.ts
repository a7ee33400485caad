/** The lowerings on a real driver, whose float ops and atomics are not the interpreter's. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { spirv } from "../../backends/spirv/mod.ts";
import { interpret } from "../../executors/interpreter/mod.ts";
import { openVulkan, type VulkanDevice } from "../../executors/vulkan/mod.ts";
import { decodeLaunch } from "../../executors/launch.ts";
import { Flush } from "../../ir/evaluate/float.ts";
import { Op } from "../../ir/ops.ts";
import { parseModule } from "../../ir/text/mod.ts";
import { Type } from "../../ir/types.ts";
import { alignAccesses } from "../../passes/align_accesses.ts";
import { lowerFloats } from "../../passes/lower_floats/mod.ts";
import { lowerGeneric } from "../../passes/lower_generic.ts";
import { lowerMemory } from "../../passes/lower_memory/mod.ts";
import { denormalsOf } from "../../pipeline/invariants/host_floats.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { type RandomProgram, runChecked } from "../programs.ts";
import { Random } from "../random.ts";
import { expectTableResults, floatCases, floatProgram, randomOperands } from "./lower_floats/cases.ts";
import { accessProgram } from "./lower_memory/programs.ts";

describeWith(["lavapipe"], "on lavapipe", () => {
  let device: VulkanDevice;
  beforeAll(async () => {
    device = await openVulkan({ environment: { VK_DRIVER_FILES: lavapipe, MESA_SHADER_CACHE_DISABLE: "true" } });
  });
  afterAll(() => device.close());

  /** None of these kernels has a cross-lane op, so any wave size will do. */
  function run({ module, launch }: RandomProgram, host = device.host) {
    const [fn] = module.functions;
    fn.kernel = { ...fn.kernel!, waveSize: host.subgroupSize };
    runChecked(module, [lowerGeneric, alignAccesses, lowerFloats, lowerMemory], host);
    const { code, reflection } = spirv().emit(module, { module, host, warn() {} });
    return device.run(code, reflection[0], launch);
  }

  const cases = floatCases([Flush.none, Flush.both]);
  test.each([...new Set(cases.map(({ op }) => op.name))])("%s gives the table's results", async (name) => {
    const random = new Random(3), own = cases.filter(({ op }) => op.name === name);
    const inputs = own.map((each) => randomOperands(random, each, 1024));
    const flushed = [Type.f32, Type.f64].filter((type) => denormalsOf(device.host, type) !== "kept");
    for (const fusedMultiplyAdd of name === Op.fma.name ? [false, device.host.fusedMultiplyAdd] : [true]) {
      const buffers = await run(floatProgram(own, inputs), { ...device.host, fusedMultiplyAdd });
      expectTableResults(own, inputs, buffers, { ulps: 4, absolute: 2 ** -21, flushed });
    }
  });

  test.each([0, 1, 2, 3, 4, 5])("the accesses of seed %i give the interpreter's result", async (seed) => {
    const program = accessProgram(seed), expected = interpret(program.module, program.launch);
    expect(await run(program)).toEqual(expected);
  });

  test("lanes that contend for shared words lose nothing, and one whole byte wins a race", async () => {
    const module = parseModule(`kernel @contend sharedBytes=24 {
      argument buffer
      %args = arguments
      %out: i64 = load constant %args
      %t = threadIndex
      %leads = eq %t, 0
      store shared 0, 0:i64 if %leads
      store shared 8, 0:i64 if %leads
      store shared 16, 0:i64 if %leads
      barrier
      %long = atomic add shared 0, 0x80000001:i64
      %low = atomic add shared 8, 3
      %high = atomic inc shared 12, 1000
      %place = and %t, 3
      %count = lshr %t, 2
      %bit = shl 1:i8, %count
      store shared %place + 16, %bit
      barrier
      %a: i64 = load shared 0
      %b: i64 = load shared 8
      %byte: i8 = load shared %place + 16
      %word: i32 = zext %byte
      %ones = popcount %word
      %total = atomic add global %out + 16, %ones
      store global %out, %a if %leads
      store global %out + 8, %b if %leads
      return
    }`);
    const launch = decodeLaunch({ grid: [1], block: [64], args: [{ type: "u32[]", length: 5 }] });
    const words = new Uint32Array((await run({ module, launch })).get(0)!.slice().buffer);
    expect([...words]).toEqual([64, 32, 192, 64, 64]);
  });
});
