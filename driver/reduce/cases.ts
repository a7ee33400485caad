/** A failing case as text, which is all that a reduction keeps: what it tests is just what it will hand over. */
import { irReader } from "../../frontends/ir/mod.ts";
import { llvm } from "../../frontends/llvm/mod.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Module } from "../../ir/module.ts";
import { printModule } from "../../ir/text/mod.ts";
import { defaultHost } from "../../pipeline/host.ts";
import type { Frontend, Source } from "../../pipeline/plugin.ts";

/** What a launch file holds, as far as a reduction changes it. */
export interface LaunchFile {
  readonly kernel?: string;
  readonly grid?: readonly number[];
  readonly block?: readonly number[];
  readonly args?: readonly Readonly<Record<string, unknown>>[];
}

/** Some IR, and the launch that shows it to fail if one is needed. */
export interface Case {
  readonly text: string;
  /** IR that has not been lowered from LLVM's is in LLVM's syntax. */
  readonly extension: ".ir" | ".ll";
  readonly launch?: LaunchFile;
}

/** A module as a case, unless it is too damaged to print. */
export function caseOf(module: Module, launch?: LaunchFile): Case | undefined {
  try {
    return { text: printModule(module), extension: module.detail === undefined ? ".ir" : ".ll", launch };
  } catch {
    return undefined;
  }
}

/** The front end that reads a case. */
export function frontendOf({ extension }: Case): Frontend {
  return extension === ".ir" ? irReader() : llvm();
}

/** A case as an input. */
export function sourceOf({ text, extension }: Case): Source {
  return { name: `reduced${extension}`, bytes: new TextEncoder().encode(text) };
}

/** Gives a fresh module of a case at each call. */
export function loaderOf(subject: Case): () => Module {
  const program = frontendOf(subject).open(sourceOf(subject));
  return () => program.load(program.kernels, { host: defaultHost, warn(): void {} });
}

/** A module's instructions, in the order of its text. */
export function instructionsIn({ functions }: Module): Inst[] {
  const all: Inst[] = [];
  for (const fn of functions) fn.forEach((inst) => all.push(inst));
  return all;
}

/** A launch of the only kernel that expects nothing, since a kernel that has been cut down gives other results. */
export function withoutExpectations({ kernel: _kernel, ...launch }: LaunchFile): LaunchFile {
  return { ...launch, args: launch.args?.map(({ expect: _, ulp: _1, abs: _2, ...argument }) => argument) };
}

/** Launches that are simpler than this one, the simplest of each kind first. */
export function simplerLaunches(launch: LaunchFile): LaunchFile[] {
  const count = (sizes: readonly number[] = []): number => sizes.reduce((product, size) => product * size, 1);
  const { grid, block, args = [] } = launch;
  return [
    ...[1, 2].filter((groups) => groups < count(grid)).map((groups) => ({ ...launch, grid: [groups] })),
    ...[1, 2, 8, 32, 64].filter((threads) => threads < count(block)).map((threads) => ({
      ...launch,
      block: [threads],
    })),
    ...args.flatMap(({ type, data }, index) =>
      Array.isArray(data) ? [{ ...launch, args: args.with(index, { type, length: data.length }) }] : []
    ),
  ];
}
