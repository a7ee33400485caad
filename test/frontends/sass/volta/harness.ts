/** Runs pieces of SASS text in a warp, with their operands loaded at run time or constant. */
import { sm70 } from "../../../../isa/sass/sm70/mod.ts";
import { compile, run, type RunOptions } from "../../../../mod.ts";
import { assemble, decoderOf } from "../assemble.ts";

/** What a test may set. `constants` may be a function of the code's labels. */
export interface Setup {
  arch?: string;
  threads?: number;
  constants?: object[] | ((labels: Record<string, number>) => object[]);
  options?: RunOptions;
}

/** Code as an input. The arguments lie from `c[0x0][0x0]` on. */
export function sourceOf(text: string, { arch = "sm_86", threads = 32, constants = [] }: Setup = {}) {
  const { bytes, labels } = assemble(decoderOf(sm70, Number(arch.slice(3))), text);
  const memory = { sharedBytes: 1024, localBytes: 64, args: { bank: 0, offset: 0, bytes: 64 } };
  const slots = typeof constants === "function" ? constants(labels) : constants;
  return { name: "test.bin", bytes, environment: { arch, block: [threads], ...memory, constants: slots } };
}

/** A slot that holds these words. */
export function dataSlot(bank: number, words: number[], offset = 0) {
  const hex = [...new Uint8Array(Int32Array.from(words).buffer)].map((byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
  return { bank, offset, bytes: 4 * words.length, holds: "data", hex };
}

/** The message that code is refused with; "" if it is not. */
export function errorOf(text: string, setup?: Setup): string {
  const [result] = compile(sourceOf(text, setup), { to: "ir" });
  return result.ok ? "" : result.error.message;
}

/** Both ways to give operands, with and without optimisation. */
export const ways = [
  ["loaded", { constant: false, options: { passes: [] } }],
  ["loaded and optimised", { constant: false }],
  ["constant", { constant: true }],
] as const;

/** Some code, and its inputs. */
export interface Piece {
  readonly text: string;
  /** R0 to R7, then P0 to P6 as bits; the rest are zero. A function gives each thread's own. */
  readonly inputs?: readonly number[] | ((thread: number) => readonly number[]);
}

/** The words of `c[0x0][0x18]` on, which UR4 to UR7 also start with. */
export const bank = [0x89abcdef, 0x40490fdb, 0x00000013, 0xc0200000];

/**
 * By piece and thread: R0 to R3, and the predicates. R20 holds the thread's index, and `c[0x0][0x10]` the address of 1 KiB
 * of memory whose words start as their indices.
 */
export async function runPieces(
  pieces: readonly Piece[],
  setup: Setup & { constant?: boolean } = {},
): Promise<number[][][]> {
  const { threads = 32, constant = false, options } = setup, data: number[] = [];
  const lines = [
    "S2R R20, SR_TID.X; MOV R21, 0x40; IMAD.WIDE.U32 R22, R20, R21, c[0x0][0x0]; IMAD.WIDE.U32 R24, R20, R21, c[0x0][0x8]",
    setup.arch === "sm_70" ? "" : "ULDC.64 UR4, c[0x0][0x18]; ULDC.64 UR6, c[0x0][0x20]",
  ];
  const order = /sm_7/.test(setup.arch ?? "") ? ".SYS" : "";
  pieces.forEach(({ text, inputs = [] }, n) => {
    const own = (thread: number) =>
      Array.from({ length: 16 }, (_, k) => ((typeof inputs === "function" ? inputs(thread) : inputs)[k] ?? 0) >>> 0);
    for (let thread = 0; thread < threads; thread++) data.push(...own(thread));
    if (constant && typeof inputs !== "function") {
      lines.push(...own(0).slice(0, 9).map((word, k) => `MOV R${k}, ${word}`));
    } else lines.push(`LDG.E.128${order} R0, [R22]; LDG.E.128${order} R4, [R22+0x10]; LDG.E${order} R8, [R22+0x20]`);
    lines.push(
      "R2P PR, R8, 0x7f",
      text.replace(/\$(\w+)|(\w+):/g, (_, use, label) => use ? `$${use}_${n}` : `${label}_${n}:`),
    );
    lines.push(`P2R R8, PR, RZ, 0x7f; STG.E.128${order} [R24], R0; STG.E${order} [R24+0x10], R8`);
    for (const r of [22, 24]) {
      lines.push(`IADD3 R${r}, P0, R${r}, ${64 * threads}, RZ; IADD3.X R${r + 1}, R${r + 1}, RZ, RZ, P0, !PT`);
    }
  });
  const args = [
    { type: "u32[]", data },
    { type: "u32[]", length: data.length },
    { type: "u32[]", length: 256, fill: "iota" },
    { type: "u32", value: bank },
  ];
  const launch = { name: "launch", content: { grid: [1], block: [threads], args } };
  const [result] = await run(sourceOf([...lines, "EXIT"].join("\n"), setup), [launch], {
    on: "interpreter",
    ...options,
  });
  if (!result.ok) throw result.error;
  const words = new Uint32Array(Uint8Array.from(result.buffers[1].bytes).buffer);
  return pieces.map((_, n) =>
    Array.from({ length: threads }, (_, thread) => [...words.subarray(16 * (n * threads + thread)).subarray(0, 5)])
  );
}

/** Each thread's R0 after one piece of code. */
export async function resultsOf(
  text: string,
  inputs?: Piece["inputs"],
  setup?: Parameters<typeof runPieces>[1],
): Promise<number[]> {
  return (await runPieces([{ text, inputs }], setup))[0].map(([r0]) => r0);
}

/** `[make(0), ..., make(count - 1)]`, as words. */
export const each = (make: (thread: number) => number, count = 32) =>
  Array.from({ length: count }, (_, n) => make(n) >>> 0);
