/** Repairs LLVM text, and asks LLVM about the result. */
import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { compileModule, type Source } from "../../../mod.ts";
import { judge } from "../../judges.ts";

/** LLVM text as an input. */
export function llvmSource(text: string): Source {
  return { name: "test.ll", bytes: new TextEncoder().encode(text) };
}

/** The code or the error that some passes give, with all that they said. */
export function outcome(text: string, passes = ["repair-dominance"]) {
  const notes: string[] = [];
  const result = compileModule(llvmSource(text), { to: "llvm", passes, onNote: ({ title }) => notes.push(title) });
  if (!result.ok && result.error.fault !== "input") throw result.error;
  return {
    code: result.ok ? result.code as string : undefined,
    error: result.ok ? undefined : result.error.message,
    notes,
    warnings: result.warnings.map(({ title }) => title),
  };
}

/** Expects `opt` to accept a module. */
export function expectValid(code: string | undefined): void {
  const { status, stderr } = spawnSync(judge("opt-22")!, ["-passes=verify", "-disable-output"], { input: code! });
  expect([status, `${stderr}`]).toEqual([0, ""]);
}

/** Expects `opt` to accept a module and its `main` to return 0 under `lli`, and gives what that printed. */
export function expectRuns(code: string | undefined): string {
  expectValid(code);
  const { status, stdout, stderr } = spawnSync(judge("lli-22")!, ["-O0"], {
    input: code!,
    timeout: 60_000,
    maxBuffer: 1e8,
  });
  expect([status, `${stderr}`]).toEqual([0, ""]);
  return `${stdout}`;
}
