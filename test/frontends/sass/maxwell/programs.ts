/** Runs short Maxwell programs that are written as text. */
import { expect } from "vitest";
import { sm50 } from "../../../../isa/sass/sm50/mod.ts";
import { compile, run, type RunOptions } from "../../../../mod.ts";
import { assemble, decoderOf } from "../assemble.ts";

/** What a program is given beyond the usual. */
export interface Setting {
  readonly threads?: number;
  /** The words of bank 1, from the addresses of the labels. */
  readonly table?: (labels: Record<string, number>) => number[];
  /** Whether R0 to R7 are constants in the code. They are then the first thread's. */
  readonly constant?: boolean;
  readonly options?: RunOptions;
}

/** R20 is the thread, R22:23 the address of its 16 words, and R24:25 that of the first thread's. */
const start = `S2R R20, SR_TID.X; MOV R24, c[0x0][0x0]; MOV R25, c[0x0][0x4]
  ISCADD R22.CC, R20, R24, 0x6; IADD.X R23, R25, RZ`;

/** Stores R0 to R7 and ends. A program comes to it at its own end, or by the label `done`. */
const end = "done: STG.E.128 [R22], R0; STG.E.128 [R22+0x10], R4; EXIT";

function sourceOf(text: string, { threads = 1, table }: Setting) {
  const { bytes, labels } = assemble(decoderOf(sm50, 53), text);
  const words = table?.(labels) ?? [0], hex = [...new Uint8Array(Int32Array.from(words).buffer)];
  const data = {
    bank: 1,
    offset: 0,
    bytes: hex.length,
    holds: "data",
    hex: hex.map((n) => n.toString(16).padStart(2, "0")).join(""),
  };
  const environment = {
    arch: "sm_53",
    block: [threads],
    sharedBytes: 256,
    localBytes: 64,
    args: { bank: 0, offset: 0, bytes: 8 },
    constants: [data],
  };
  return { name: "program", bytes, environment };
}

/** Each thread's R0 to R7 after a program. They start as `inputs` says, or as zero. */
export async function registersAfter(body: string, inputs: (thread: number) => number[], setting: Setting = {}) {
  const { threads = 1, constant, options } = setting;
  const all = Array.from(
    { length: threads },
    (_, thread) => Array.from({ length: 16 }, (_, n) => (inputs(thread)[n] ?? 0) >>> 0),
  );
  const loads = constant
    ? all[0].slice(0, 8).map((value, n) => `MOV32I R${n}, ${value}`).join(";")
    : "LDG.E.128 R0, [R22]; LDG.E.128 R4, [R22+0x10]";
  const content = { grid: [1], block: [threads], args: [{ type: "u32[]", data: all.flat() }] };
  const [result] = await run(
    sourceOf([start, loads, body, end].join("\n"), setting),
    [{ name: "launch", content }],
    options,
  );
  if (!result.ok) throw result.error;
  const words = new Uint32Array(Uint8Array.from(result.buffers[0].bytes).buffer);
  return all.map((_, thread) => [...words.subarray(16 * thread, 16 * thread + 8)]);
}

/** Expects each thread's first registers, with optimisation off and on. */
export async function expectThreads(
  body: string,
  inputs: (thread: number) => number[],
  wanted: (thread: number) => number[],
  setting: Setting = {},
) {
  for (const options of setting.options ? [setting.options] : [{ passes: [] }, {}]) {
    const threads = await registersAfter(body, inputs, { threads: 32, ...setting, options });
    expect(threads.map((words, n) => words.slice(0, wanted(n).length))).toEqual(
      threads.map((_, n) => wanted(n).map((x) => x >>> 0)),
    );
  }
}

/** The same for one thread, with its inputs both loaded and constant. */
export async function expectWords(body: string, inputs: number[], wanted: number[], setting: Setting = {}) {
  for (const constant of [false, true]) {
    await expectThreads(body, () => inputs, () => wanted, { threads: 1, constant, ...setting });
  }
}

/** The error that a whole program gets. */
export function errorOf(text: string, setting: Setting = {}): string {
  const [result] = compile(sourceOf(text, setting), { to: "ir" });
  return result.ok ? "none" : result.error.message;
}
