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
  /** If that is unknown, the f32 ops that do flush. */
  readonly flushing?: readonly string[];
  /** Those of the ops that Vulkan leaves loose which gave the op table's result in every trial. */
  readonly exact?: readonly string[];
}

/** The operands: those that are loaded, by their slot in the arena, and then constants. */
const [nearOne, square, normal, half, denormal, sixteen, lowExponent, belowTwo, zero, lowZero, nan] = Array(11).keys();
const loaded = 11, constants = [1, -1, -0], [one, minusOne, minusZero] = constants.map((_, i) => loaded + i);

/** An op, its operands, and what it gives if it flushes, where 1 stands for the smallest normal number. */
type Trial = readonly [op: string, operands: readonly number[], flushed?: number];

/** The first shows fusing, and the others what becomes of denormals. */
const general: readonly Trial[] = [
  ["fma", [nearOne, nearOne, square], 0],
  ["fmul", [normal, half], 0],
  ["fmul", [denormal, sixteen], 0],
  ["fma", [normal, half, denormal], 0],
];

/** NVIDIA's driver keeps f32 denormals in sums and products, and flushes them in these. */
const singles: readonly Trial[] = [
  ["fma", [normal, half, minusZero], 0],
  ["fma", [denormal, sixteen, minusZero], 0],
  ["fma", [denormal, one, minusZero], 0],
  ["fma", [normal, one, denormal], 1],
  ["fma", [denormal, minusOne, normal], 1],
  ["rsqrt", [denormal], Infinity],
  ["sqrt", [denormal], 0],
  ["log2", [denormal], -Infinity],
  ["exp2", [lowExponent], 0],
];

/** Quotients beside a tie or among the denormals, and the zeros and NaNs of a minimum and a maximum. */
const loose: readonly Trial[] = [
  ...[[one, belowTwo], [square, belowTwo], [nearOne, lowExponent], [normal, sixteen], [denormal, normal]]
    .map((operands): Trial => ["fdiv", operands]),
  ...[[zero, lowZero], [lowZero, zero], [zero, minusZero], [nan, minusZero], [denormal, zero]]
    .flatMap((operands): Trial[] => [["fmin", operands], ["fmax", operands]]),
];

const exactly: Readonly<Record<string, (x: number, y: number) => number>> = {
  fdiv: (x, y) => x / y,
  fmin: (x, y) => Number.isNaN(x) ? y : Math.min(x, y),
  fmax: (x, y) => Number.isNaN(x) ? y : Math.max(x, y),
};

/** The ops' numbers in SPIR-V. */
const opcodes: Readonly<Record<string, number>> = { fmul: 133, fdiv: 136 };
/** The others' numbers in GLSL.std.450. */
const extended: Readonly<Record<string, number>> = {
  exp2: 29,
  log2: 30,
  sqrt: 31,
  rsqrt: 32,
  fma: 50,
  fmin: 79,
  fmax: 80,
};

const trialsOf = (bits: Width): readonly Trial[] => [...general, ...bits === 32 ? singles : [], ...loose];

/** The arena holds this many floats: the operands, then the results. */
const slots = loaded + trialsOf(32).length;

/** The size of the arena for a probe. */
export const probeBytes: number = slots * 8;

const formats = {
  32: { Floats: Float32Array, ulp: 2 ** -23, smallestNormal: 2 ** -126 },
  64: { Floats: Float64Array, ulp: 2 ** -52, smallestNormal: 2 ** -1022 },
};

/** The widths that can be probed. */
export type Width = keyof typeof formats;

/** SPIR-V for the trials on an array `v`, which the push constants point to. A row is an opcode and its operands. */
function shader(bits: Width): Uint8Array {
  const [glsl, main, none, signature, word, float, length, array, arrayPointer, block, blockPointer, pushed] = [
    ...Array(13).keys(),
  ].slice(1);
  const [floatPointer, pushedPointer, label, member, v] = [13, 14, 15, 16, 17];
  const index = (i: number): number => 20 + i, pointer = (i: number): number => index(slots) + i;
  const value = (i: number): number => pointer(slots) + i, result = (i: number): number => value(slots) + i;
  const all = [...Array(slots).keys()], trials = trialsOf(bits), bytes = bits / 8;
  const text = (name: string): number[] => [
    ...new Uint32Array(new TextEncoder().encode(name.padEnd((name.length & ~3) + 4, "\0")).buffer),
  ];
  const physical = 5349, pushConstant = 9, aligned = 2;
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
    ...trials.map((_, i) => [71, result(i), 42]), // OpDecorate NoContraction
    [19, none], // OpTypeVoid
    [33, signature, none], // OpTypeFunction
    [21, word, 32, 0], // OpTypeInt
    [22, float, bits], // OpTypeFloat
    [43, word, length, slots], // OpConstant
    ...all.map((i) => [43, word, index(i), i]),
    ...constants.map((x, i) => [43, float, value(loaded + i), ...new Uint32Array(formats[bits].Floats.of(x).buffer)]),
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
    ...all.slice(0, loaded).map((i) => [61, float, value(i), pointer(i), aligned, bytes]),
    // The op itself, or OpExtInst
    ...trials.map(([op, operands], i) => [
      ...op in opcodes ? [opcodes[op], float, result(i)] : [12, float, result(i), glsl, extended[op]],
      ...operands.map(value),
    ]),
    ...trials.map((_, i) => [62, pointer(loaded + i), result(i), aligned, bytes]), // OpStore
    [253], // OpReturn
    [56], // OpFunctionEnd
  ];
  const code = rows.flatMap(([opcode, ...rest]) => [rest.length + 1 << 16 | opcode, ...rest]);
  return new Uint8Array(Uint32Array.of(0x07230203, 0x00010500, 0, result(slots), 0, ...code).buffer);
}

/** What a device must offer for the probe of a width to run. */
export function probeNeeds(bits: Width): string[] {
  return [
    `shaderSignedZeroInfNanPreserveFloat${bits}`,
    `shaderRoundingModeRTEFloat${bits}`,
    ...bits === 64 ? ["shaderFloat64"] : [],
  ];
}

function operandsOf(bits: Width): number[] {
  const { ulp, smallestNormal: least } = formats[bits];
  // The square of 1 + ulp is 1 + 2 ulp + ulp², and only a fused multiply-add keeps the last term.
  return [1 + ulp, -1 - 2 * ulp, least, 0.5, least / 4, 16, -130, 2 - ulp, 0, -0, NaN, ...constants];
}

/** The probe of one width, for an arena at this address. */
export function probeDispatch(bits: Width, address: bigint): Dispatch {
  const memory = new Uint8Array(probeBytes);
  new formats[bits].Floats(memory.buffer).set(operandsOf(bits).slice(0, loaded));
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
  const { Floats, ulp, smallestNormal } = formats[bits];
  const results = new Floats(new Uint8Array(memory).buffer).subarray(loaded), fused = results[0] === ulp * ulp;
  const operands = operandsOf(bits);
  const differing = trialsOf(bits).filter(([op, [x, y], flushed], i) =>
    flushed === undefined
      ? !Object.is(results[i], Floats.of(exactly[op](operands[x], operands[y]))[0])
      : i > 0 && results[i] !== flushed * smallestNormal
  );
  const agreeing = (trials: readonly Trial[]): string[] =>
    [...new Set(trials.map(([op]) => op))].filter((name) =>
      !trials.some((it) => it[0] === name && differing.includes(it))
    );
  const kept = general.filter((trial) => differing.includes(trial)).length, exact = agreeing(loose);
  if (kept === 0 || kept === general.length - 1) return { fused, exact, denormals: kept === 0 ? "flushed" : "kept" };
  return { fused, exact, denormals: "unknown", flushing: bits === 32 ? agreeing([general[3], ...singles]) : [] };
}
