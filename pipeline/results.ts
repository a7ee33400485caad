/** Checks what a plugin hands back, which in plain JavaScript may be anything. The runner blames it for the throw. */
import type { Module } from "../ir/module.ts";
import type { Artifact } from "./plugin.ts";
import type { Problem } from "./refusal.ts";

/** An asynchronous pass would go on changing the IR after its checks. */
export function expectSynchronous(result: unknown): void {
  if (!(result instanceof Promise)) return;
  result.catch(() => {});
  throw new TypeError("a pass must be synchronous, but this one returned a promise");
}

/** Checks a warning, or one of a checker's findings. */
export function expectProblem(problem: Problem): void {
  if (typeof problem?.message !== "string") throw new TypeError("a problem must be an object with a `message`");
}

/** Checks what a checker found, and gives it back. */
export function expectProblems(problems: readonly Problem[]): readonly Problem[] {
  if (!Array.isArray(problems)) throw new TypeError("a checker must return an array of problems");
  for (let k = 0; k < problems.length; k++) expectProblem(problems[k]);
  return problems;
}

/** Checks what a front end loaded. */
export function expectModule(module: Module): void {
  if (Array.isArray(module?.functions) && module.data !== undefined && typeof module.origins === "function") return;
  throw new TypeError("`load` must return `{ functions, data, origins }`: a list, data or null, and a function");
}

/** Checks what a back end made. */
export function expectArtifact(output: unknown): void {
  const { code, reflection } = (output ?? {}) as Partial<Artifact>;
  if ((typeof code === "string" || code instanceof Uint8Array) && Array.isArray(reflection)) return;
  throw new TypeError("`emit` must return `{ code, reflection }`: a string or a Uint8Array, and a list");
}
