/** Guest waves that share a host subgroup each get their own answers, whatever their neighbours' EXEC masks are. */
import { expect, test } from "vitest";
import { fullPipeline } from "../../../driver/default_passes.ts";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { fitWave } from "../../../passes/fit_wave/mod.ts";
import { linearizeWide } from "../../../passes/linearize/mod.ts";
import { structurize } from "../../../passes/structurize/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { laneKernel, lift } from "../../frontends/gcn/assemble.ts";
import { describeWith } from "../../judges.ts";

const masks: Record<string, (lane: number, waveSize: number) => boolean> = {
  full: () => true,
  alternating: (lane) => lane % 2 === 1,
  single: (lane, waveSize) => lane === waveSize - 6,
  empty: () => false,
};

/** Each mask has each of the others as a neighbour in a subgroup. */
const waves = "full alternating single empty single full empty alternating empty full alternating single".split(" ");

const untouched = 7, readLane = 9, writtenLane = 21;
const valueOf = (thread: number) => 1000 + 3 * thread;

/** v1 says whether the lane is active, and v2 is its value. Scalar results are copied out under a full EXEC. */
function program(waveSize: number): string {
  const [move, exec, vcc, saved, ballot] = waveSize === 32
    ? ["s_mov_b32", "exec_lo", "vcc_lo", "s20", "s22"]
    : ["s_mov_b64", "exec", "vcc", "s[20:21]", "s[22:23]"];
  return `
    ${[10, 15, 16, 17].map((register) => `v_mov_b32 v${register}, ${untouched}`).join("\n")}
    s_mov_b32 s23, 0
    v_and_b32 v3, 4, v2
    ${move} ${saved}, ${exec}
    v_cmp_ne_u32 ${vcc}, 0, v1
    ${move} ${exec}, ${vcc}
    v_mbcnt_lo_u32_b32 v10, -1, 0
    ${waveSize === 64 ? "v_mbcnt_hi_u32_b32 v10, -1, v10" : ""}
    v_cmp_eq_u32 ${ballot}, 0, v3
    v_readfirstlane_b32 s24, v2
    v_readlane_b32 s25, v2, ${readLane}
    v_writelane_b32 v15, s24, ${writtenLane}
    v_mov_b32_dpp v16, v2 quad_perm:[3,2,1,0] row_mask:0xf bank_mask:0xf
    ds_swizzle_b32 v17, v2 offset:0x7c1f
    s_waitcnt lgkmcnt(0)
    ${move} ${exec}, ${saved}
    v_mov_b32 v11, s22
    v_mov_b32 v12, s23
    v_mov_b32 v13, s24
    v_mov_b32 v14, s25`;
}

const outputs = ["lane id", "ballot low", "ballot high", "readfirstlane", "readlane", "writelane", "dpp", "swizzle"];

/** One wave's results by output and lane, from the instruction set's description. */
function expectedWave(active: boolean[], values: number[]): number[][] {
  const lanes = [...active.keys()], first = values[Math.max(active.indexOf(true), 0)];
  const ballotWord = (word: number) =>
    lanes.filter((lane) => lane >> 5 === word && active[lane] && (values[lane] & 4) === 0)
      .reduce((bits, lane) => bits + 2 ** (lane & 31), 0);
  return [
    (lane: number) => active[lane] ? lane : untouched,
    () => ballotWord(0),
    () => ballotWord(1),
    () => first,
    () => values[readLane],
    (lane: number) => lane === writtenLane ? first : untouched,
    // Without bound control, a DPP move from an inactive lane writes nothing. A swizzle from one gives zero.
    (lane: number) => active[lane] && active[lane ^ 3] ? values[lane ^ 3] : untouched,
    (lane: number) => !active[lane] ? untouched : active[lane ^ 31] ? values[lane ^ 31] : 0,
  ].map((result) => lanes.map(result));
}

for (const waveSize of [32, 64] as const) {
  describeWith(["llvm-mc-22"], `waves of ${waveSize}`, () => {
    const lanes = Array.from({ length: waveSize }, (_, lane) => lane);
    const active = waves.map((name) => lanes.map((lane) => masks[name](lane, waveSize)));
    const values = waves.map((_, wave) => lanes.map((lane) => valueOf(wave * waveSize + lane)));
    const expected = waves.map((_, wave) => expectedWave(active[wave], values[wave]));

    test.each([4, 16, 32, 64, 128])("stay apart on a host of %i", (subgroupSize) => {
      const { bytes, threads, launch } = laneKernel(program(waveSize), {
        waveSize,
        inputs: [active.flat().map(Number), values.flat()],
        outputs: outputs.map((_, k) => 10 + k),
      });
      for (const passes of [[structurize, linearizeWide, fitWave], fullPipeline]) {
        const module = lift(bytes, passes, { ...defaultHost, subgroupSize });
        const { waveSize: width, threadsPerLane } = module.functions[0].kernel!;
        expect([width, threadsPerLane]).toEqual([subgroupSize, Math.max(1, waveSize / subgroupSize)]);
        const words = new Uint32Array(interpret(module, launch).get(1)!.slice().buffer);
        waves.forEach((mask, wave) =>
          outputs.forEach((output, k) => {
            const start = k * threads + wave * waveSize, found = [...words.subarray(start, start + waveSize)];
            expect(found, `${output} in wave ${wave} (${mask})`).toEqual(expected[wave][k]);
          })
        );
      }
    });
  });
}
