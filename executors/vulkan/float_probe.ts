/**
 * Finds out what Vulkan does not say: whether a device fuses its multiply-add, and what it does with denormals. Both
 * change between releases of one driver, and on lavapipe with the CPU, so a tiny shader asks the device itself.
 */
import type { Denormals } from "../../pipeline/host.ts";
import type { Dispatch } from "./protocol.ts";

/** What a device does with the floats of one width. */
export interface FloatBehaviour {
  readonly fused: boolean;
  readonly denormals: Denormals;
}

/** The arena holds this many floats: six operands, then four results. */
const slots = 10;

/** The size of the arena for a probe. */
export const probeBytes: number = slots * 8;

const formats = {
  32: { Floats: Float32Array, ulp: 2 ** -23, smallestNormal: 2 ** -126 },
  64: { Floats: Float64Array, ulp: 2 ** -52, smallestNormal: 2 ** -1022 },
};

/** The widths that can be probed. */
export type Width = keyof typeof formats;

/**
 * SPIR-V for `v[6] = fma(v[0], v[0], v[1]); v[7] = v[2] * v[3]; v[8] = v[4] * v[5]; v[9] = fma(v[2], v[3], v[4])`, with
 * `v` in the push constants. A row is an opcode and its operands.
 */
function shader(bits: Width): Uint8Array {
  const [glsl, main, none, signature, word, float, length, array, arrayPointer, block, blockPointer, pushed] = [
    ...Array(13).keys(),
  ].slice(1);
  const [floatPointer, pushedPointer, label, member, v] = [13, 14, 15, 16, 17];
  const index = (i: number): number => 20 + i,
    pointer = (i: number): number => 30 + i,
    value = (i: number): number => 40 + i;
  const all = [...Array(slots).keys()], operands = all.slice(0, 6), results = all.slice(6), bytes = bits / 8;
  const text = (name: string): number[] => [
    ...new Uint32Array(new TextEncoder().encode(name.padEnd((name.length & ~3) + 4, "\0")).buffer),
  ];
  const physical = 5349, pushConstant = 9, aligned = 2, fma = 50;
  const rows = [
    // Capabilities: Shader, PhysicalStorageBufferAddresses, SignedZeroInfNanPreserve, RoundingModeRTE, Float64.
    ...[1, 5347, 4466, 4467, ...bits === 64 ? [10] : []].map((capability) => [17, capability]),
    [11, glsl, ...text("GLSL.std.450")],
    [14, 5348, 1], // OpMemoryModel PhysicalStorageBuffer64 GLSL450
    [15, 5, main, ...text("main"), pushed], // OpEntryPoint GLCompute
    [16, main, 17, 1, 1, 1], // OpExecutionMode LocalSize
    [16, main, 4461, bits], // OpExecutionMode SignedZeroInfNanPreserve
    [16, main, 4462, bits], // OpExecutionMode RoundingModeRTE
    [71, array, 6, bytes], // OpDecorate ArrayStride
    [71, block, 2], // OpDecorate Block
    [72, block, 0, 35, 0], // OpMemberDecorate Offset
    ...results.map((i) => [71, value(i), 42]), // OpDecorate NoContraction
    [19, none], // OpTypeVoid
    [33, signature, none], // OpTypeFunction
    [21, word, 32, 0], // OpTypeInt
    [22, float, bits], // OpTypeFloat
    [43, word, length, slots], // OpConstant
    ...all.map((i) => [43, word, index(i), i]),
    [28, array, float, length], // OpTypeArray
    [32, arrayPointer, physical, array], // OpTypePointer
    [32, floatPointer, physical, float],
    [30, block, arrayPointer], // OpTypeStruct
    [32, blockPointer, pushConstant, block],
    [32, pushedPointer, pushConstant, arrayPointer],
    [59, blockPointer, pushed, pushConstant], // OpVariable
    [54, none, main, 0, signature], // OpFunction
    [248, label], // OpLabel
    [65, pushedPointer, member, pushed, index(0)], // OpAccessChain
    [61, arrayPointer, v, member], // OpLoad
    ...all.map((i) => [65, floatPointer, pointer(i), v, index(i)]),
    ...operands.map((i) => [61, float, value(i), pointer(i), aligned, bytes]),
    [12, float, value(6), glsl, fma, value(0), value(0), value(1)], // OpExtInst
    [133, float, value(7), value(2), value(3)], // OpFMul
    [133, float, value(8), value(4), value(5)],
    [12, float, value(9), glsl, fma, value(2), value(3), value(4)],
    ...results.map((i) => [62, pointer(i), value(i), aligned, bytes]), // OpStore
    [253], // OpReturn
    [56], // OpFunctionEnd
  ];
  const code = rows.flatMap(([opcode, ...rest]) => [rest.length + 1 << 16 | opcode, ...rest]);
  return new Uint8Array(Uint32Array.of(0x07230203, 0x00010500, 0, value(slots), 0, ...code).buffer);
}

/** What a device must offer for the probe of a width to run. */
export function probeNeeds(bits: Width): string[] {
  return [
    `shaderSignedZeroInfNanPreserveFloat${bits}`,
    `shaderRoundingModeRTEFloat${bits}`,
    ...bits === 64 ? ["shaderFloat64"] : [],
  ];
}

/** The probe of one width, for an arena at this address. */
export function probeDispatch(bits: Width, address: bigint): Dispatch {
  const { Floats, ulp, smallestNormal } = formats[bits], memory = new Uint8Array(probeBytes);
  // The square of 1 + ulp is 1 + 2 ulp + ulp², and only a fused multiply-add keeps the last term.
  new Floats(memory.buffer).set([1 + ulp, -1 - 2 * ulp, smallestNormal, 0.5, smallestNormal / 4, 16]);
  return {
    code: shader(bits),
    entryPoint: "main",
    specialization: [],
    pushConstants: new Uint8Array(BigUint64Array.of(address).buffer),
    subgroupSize: null,
    fullSubgroups: false,
    groups: [1, 1, 1],
    memory,
  };
}

/** Reads the arena after a probe. */
export function probeResult(bits: Width, memory: Uint8Array): FloatBehaviour {
  const { Floats, ulp } = formats[bits];
  const [remainder, ...fromDenormals] = new Floats(new Uint8Array(memory).buffer).subarray(6, slots);
  const kept = fromDenormals.filter((result) => result !== 0).length;
  return {
    fused: remainder === ulp * ulp,
    denormals: kept === 0 ? "flushed" : kept === fromDenormals.length ? "kept" : "unknown",
  };
}
