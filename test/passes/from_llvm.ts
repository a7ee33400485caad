/** Pass tests that start from LLVM text. */
import { expect } from "vitest";
import { compileModule, run } from "../../mod.ts";

const sourceOf = (text: string) => ({ name: "test.ll", bytes: new TextEncoder().encode(text) });

/** A module after some passes, without its origins. */
export function compiled(text: string, to: "ir" | "llvm", passes?: string[]): string {
  const result = compileModule(sourceOf(text), { from: "llvm", to, passes });
  if (!result.ok) throw result.error;
  return String(result.code).replace(/ at "[^\n]*/g, "");
}

/** The warnings of the default pipeline. */
export function warningsOf(text: string): string[] {
  return compileModule(sourceOf(text), { from: "llvm", to: "ir" }).warnings.map(({ title }) => title);
}

/** Expects the default pipeline to refuse a module, pointing at the line that ends in `; here`. */
export function expectRefusal(text: string, message: string): void {
  const result = compileModule(sourceOf(text), { from: "llvm", to: "ir" });
  const line = text.split("\n").findIndex((line) => line.endsWith("; here")) + 1;
  const error = result.ok ? "no error" : result.error.message;
  expect(error).toContain(message);
  expect(error).not.toContain("bug");
  if (line > 0) expect(error).toMatch(new RegExp(`\\b${line}:\\d+`));
}

/** The words that a module's one kernel leaves in its first argument, on the interpreter. It throws what goes wrong. */
export async function wordsLeft(
  text: string,
  length: number,
  { args = [] as object[], threads = 1, sharedBytes = 0 } = {},
): Promise<number[]> {
  const content = { grid: [1], block: [threads], sharedBytes, args: [{ type: "i32[]", length }, ...args] };
  const [result] = await run(sourceOf(text), [{ name: "launch", content }], { from: "llvm", onWarning() {} });
  if (!result.ok) throw result.error;
  return [...new Int32Array(new Uint8Array(result.buffers[0].bytes).buffer)];
}

/** A kernel in which each thread stores the `%result` that `body` computes from its number, `%t`. */
export function perThread(body: string, params = ""): string {
  return `define amdgpu_kernel void @k(ptr addrspace(1) %out${params}) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  ${body}
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %place
  ret void
}
`;
}

/** Expects the threads of a module with such a kernel to give these results. */
export async function expectResults(text: string, results: number[]): Promise<void> {
  expect(await wordsLeft(text, results.length, { threads: results.length })).toEqual(results);
}
