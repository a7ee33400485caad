/** Launches of the corpus's whole programs and of `features/`, at sizes that fill a large GPU and overflow its caches. */
import type { Argument, Dimensions, Launch } from "../../executors/launch.ts";

/** A launch, and how far a float that it writes may be from the native build's, as a part of the buffer's largest. */
export interface Workload {
  readonly launch: Launch;
  /** Zero, for the same bits, unless the program has approximate ops. */
  readonly tolerance: number;
}

/** Makes a workload. `cut` is 1 for the full size, or a power of two by which to divide each of its sides. */
export type Recipe = (cut: number) => Workload;

type Numbers = Float32Array | Uint32Array | Uint16Array | Uint8Array;

function argument(numbers: Numbers, buffer: boolean): Argument {
  const type = numbers instanceof Float32Array ? "f32" : "u8";
  return { type, buffer, bytes: new Uint8Array(numbers.buffer), expect: null };
}

const u32 = (value: number): Argument => argument(Uint32Array.of(value), false);
const f32 = (value: number): Argument => argument(Float32Array.of(value), false);
const buffer = (numbers: Numbers): Argument => argument(numbers, true);
const output = (length: number): Argument => buffer(new Float32Array(length).fill(-777));

function randomWords(length: number, seed: number): Uint32Array {
  const words = new Uint32Array(length);
  for (let i = 0, x = Math.imul(seed, 0x9e3779b9); i < length; i++) {
    x ^= x << 13;
    x ^= x >>> 17;
    words[i] = x ^= x << 5;
  }
  return words;
}

/** From -1 to 1. */
function randomFloats(length: number, seed: number): Argument {
  const words = randomWords(length, seed), floats = new Float32Array(words.buffer);
  for (let i = 0; i < length; i++) floats[i] = (words[i] >> 8) / 2 ** 23;
  return buffer(floats);
}

function workload(grid: number[], block: number[], args: Argument[], tolerance = 0): Workload {
  const dimensions = ([x, y = 1]: number[]): Dimensions => [x, y, 1];
  return { launch: { grid: dimensions(grid), block: dimensions(block), sharedBytes: 0, args }, tolerance };
}

/** Rows of 8 to 23 entries near the diagonal. */
function sparseMatrix(rows: number): Argument[] {
  const lengths = randomWords(rows, 1), starts = new Uint32Array(rows + 1);
  for (let row = 0; row < rows; row++) starts[row + 1] = starts[row] + 8 + (lengths[row] >>> 28);
  const columns = randomWords(starts[rows], 2);
  for (let row = 0; row < rows; row++) {
    for (let k = starts[row]; k < starts[row + 1]; k++) columns[k] = (row + (columns[k] >>> 22)) % rows;
  }
  return [buffer(starts), buffer(columns), randomFloats(starts[rows], 3)];
}

/** The kernels of `test/corpus/apps`, by name. */
export const apps: Readonly<Record<string, Recipe>> = {
  app_bitonic_sort(cut) {
    const groups = 2 ** 16 / cut ** 2;
    return workload([groups], [128], [buffer(randomWords(groups * 256, 1))]);
  },
  app_fft(cut) {
    const turns = Array.from({ length: 64 }, (_, k) => -Math.PI * k / 64);
    const twiddles = Float32Array.from(turns.flatMap((angle) => [Math.cos(angle), Math.sin(angle)]));
    return workload([2 ** 17 / cut ** 2], [64], [randomFloats(256, 1), buffer(twiddles), output(256)]);
  },
  app_histogram(cut) {
    const bytes = 2 ** 27 / cut ** 2;
    const args = [buffer(randomWords(bytes / 4, 1)), u32(bytes), buffer(new Uint32Array(64))];
    return workload([4096 / cut], [256], args);
  },
  app_mandelbrot(cut) {
    const side = 4096 / cut;
    const args = [buffer(new Uint16Array(side * side)), f32(-2), f32(-1.25), f32(2.5 / side), u32(256)];
    return workload([side / 16, side / 8], [16, 8], args);
  },
  app_nbody(cut) {
    const bodies = 2 ** 17 / cut ** 2, args = [randomFloats(4 * bodies, 1), u32(bodies), f32(0.25), output(4 * bodies)];
    return workload([bodies / 32], [32], args, 1e-4);
  },
  app_sgemm(cut) {
    const n = 2048 / cut, [a, b, c] = [1, 2, 3].map((seed) => randomFloats(n * n, seed));
    return workload([n / 8, n / 8], [8, 8], [u32(n), u32(n), u32(n), f32(1.5), a, b, f32(-0.5), c]);
  },
  app_sha256(cut) {
    const threads = 2 ** 21 / cut ** 2;
    return workload([threads / 128], [128], [buffer(randomWords(16, 1)), buffer(new Uint32Array(8 * threads))]);
  },
  app_softmax(cut) {
    const rows = 2 ** 15 / cut, columns = 512 / cut;
    return workload([rows / 4], [128], [randomFloats(rows * columns, 1), output(rows * columns), u32(columns)], 1e-5);
  },
  app_spmv(cut) {
    const rows = 2 ** 20 / cut ** 2;
    return workload([rows / 128], [128], [u32(rows), ...sparseMatrix(rows), randomFloats(rows, 4), output(rows)]);
  },
  app_stencil(cut) {
    const n = 4096 / cut;
    return workload([n / 8, n / 8], [8, 8], [randomFloats(n * n, 1), output(n * n), u32(n), u32(n), f32(0.2)]);
  },
  app_transpose(cut) {
    const n = 4096 / cut;
    return workload([n / 16, n / 16], [16, 4], [randomFloats(n * n, 1), output(n * n), u32(n), u32(n)]);
  },
};

/** The shaders of `test/sass_corpus`, by folder. */
export const shaders: Readonly<Record<string, Recipe>> = {
  app_bitonic_sort(cut) {
    const groups = 2 ** 17 / cut ** 2;
    return workload([groups], [64], [buffer(randomWords(groups * 128, 1))]);
  },
  app_mandelbrot(cut) {
    const side = 4096 / cut;
    const args = [f32(-2), f32(-1.25), f32(2.5 / side), u32(255), buffer(new Uint8Array(side * side))];
    return workload([side / 8, side / 4], [8, 4], args);
  },
  app_sgemm(cut) {
    const n = 2048 / cut, matrices = [1, 2, 3].map((seed) => randomFloats(n * n, seed));
    return workload([n / 8, n / 8], [8, 8], [u32(n), u32(n), u32(n), f32(0.7), ...matrices]);
  },
};

/** A launch of `threads` threads at the full size, in workgroups of 256. */
function inRows(threads: number, args: (threads: number) => Argument[]): Recipe {
  return (cut) => workload([threads / cut ** 2 / 256], [256], args(threads / cut ** 2));
}

const words = (length: number): Argument => buffer(randomWords(length, 1));
const zeros = (length: number): Argument => buffer(new Uint32Array(length));
const floatToFloat = inRows(2 ** 22, (n) => [randomFloats(n, 1), output(n)]);

/** The kernels of `features/`, by name. */
export const features: Readonly<Record<string, Recipe>> = {
  vector_stream: inRows(2 ** 22, (n) => [randomFloats(4 * n, 1), randomFloats(4 * n, 2), f32(0.5)]),
  vector_gather: inRows(2 ** 20, (n) => [randomFloats(4 * 4096, 1), words(n), output(4 * n)]),
  vector_gemm(cut) {
    const n = 2048 / cut;
    return workload([n / 64, n / 64], [256], [u32(n), randomFloats(n * n, 1), randomFloats(n * n, 2), output(n * n)]);
  },
  block_reduce: inRows(2 ** 21, (n) => [words(16 * n), u32(16 * n), zeros(1)]),
  block_scan: inRows(2 ** 24, (n) => [words(n), zeros(n)]),
  shared_bytes: inRows(2 ** 25, (n) => [words(n / 4), zeros(n / 4)]),
  private_array: inRows(2 ** 20, (n) => [words(n), zeros(n)]),
  integer_divide: inRows(2 ** 22, (n) => [words(n), zeros(n), u32(1009)]),
  f32_divide_root: floatToFloat,
  f64_divide_root: floatToFloat,
  min_max_convert: floatToFloat,
};
