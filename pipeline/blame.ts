/** Turns what plugins report or throw into errors that say where, and whose fault it is. */
import type { Fn } from "../ir/function.ts";
import { noOrigin } from "../ir/instruction.ts";
import type { Module } from "../ir/module.ts";
import { printInst } from "../ir/text/mod.ts";
import { CompileError, type Diagnostic, type Finding } from "./diagnostic.ts";
import { type Problem, Refusal } from "./refusal.ts";

/** What was being worked on when a problem came up. */
export interface Scene {
  /** The name of the input. */
  readonly input: string;
  /** The name of its environment. */
  readonly environment?: string;
  /** The kernel being compiled, if it is just one. */
  readonly kernel?: string;
  readonly module?: Module;
  readonly fn?: Fn;
}

/** A plugin's bug often repeats on every instruction of a kind, and the first few say it all. */
const violationsShown = 10;

/** The result of `describe`, or nothing if the IR is too damaged for it: the report must come out all the same. */
function ifIntact<T>(describe: () => T | null | undefined): T | undefined {
  try {
    return describe() ?? undefined;
  } catch {
    return undefined;
  }
}

function describeScope(fn: Fn | undefined, kernel: string | undefined): string | undefined {
  if (fn?.kernel) return `kernel ${fn.name}`;
  const scopes = [kernel === undefined ? "" : `kernel ${kernel}`, fn === undefined ? "" : `function ${fn.name}`];
  return scopes.filter((scope) => scope).join(", ") || undefined;
}

/** Puts a problem's instruction and place into words, while the IR is still as the problem found it. */
export function locate({ message, inst, place, fn, kernel, inEnvironment }: Problem, scene: Scene): Finding {
  fn ??= inst?.block?.fn ?? scene.fn;
  if (inst && inst.origin !== noOrigin && fn) place ??= ifIntact(() => scene.module?.origins(inst.origin, fn));
  return {
    message,
    input: inEnvironment ? scene.environment ?? scene.input : scene.input,
    within: describeScope(fn, kernel ?? scene.kernel),
    place,
    instruction: inst && (ifIntact(() => printInst(inst, scene.module)) ?? `%${inst.id} = ${inst.op.name}`),
  };
}

/** The distinct pieces of advice that these problems give. */
function adviceOf(problems: readonly Problem[]): string[] {
  return [...new Set(problems.flatMap((problem) => problem.help ?? []))];
}

/** A problem as a warning or a note. */
export function remark(problem: Problem, scene: Scene): Diagnostic {
  return { title: problem.message, findings: [locate(problem, scene)], help: adviceOf([problem]) };
}

/**
 * The error for whatever a plugin threw. A refusal is the input's fault and lists all its problems. Anything else is a
 * bug in the plugin, and points at the instruction that it touched last.
 */
export function explainThrow(thrown: unknown, plugin: string, scene: Scene, who = `\`${plugin}\``): CompileError {
  if (thrown instanceof CompileError) return thrown;
  if (thrown instanceof Refusal) {
    const { problems } = thrown;
    return new CompileError("input", {
      title: problems.length === 1 ? problems[0].message : `${who} found ${problems.length} problems`,
      findings: problems.map((problem) => locate(problem, scene)),
      help: adviceOf(problems),
      plugin,
    });
  }
  const title = `${who} threw ${thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : String(thrown)}`;
  return new CompileError("plugin", {
    title,
    findings: [locate({ message: title, inst: scene.fn?.focus ?? undefined }, scene)],
    help: [`this is a bug in ${who}; set CROSSLANE_DEBUG=1 to see where it threw`],
    plugin,
  }, thrown);
}

/** Whom a violation is held against, and in what words. */
export interface Charge {
  readonly fault: "input" | "plugin";
  readonly title: string;
  readonly help?: string;
  readonly plugin?: string;
}

/** The error for the violations of an invariant or a promise. */
export function explainViolation(
  invariant: string,
  problems: readonly Problem[],
  { fault, title, help, plugin }: Charge,
  scene: Scene,
): CompileError {
  const shown = fault === "input" ? problems : problems.slice(0, violationsShown);
  const advice = help === undefined ? [] : [help];
  return new CompileError(fault, {
    title: shown.length < problems.length ? `${title} in ${problems.length} places, starting with these` : title,
    findings: shown.map((problem) => locate(problem, scene)),
    help: [...adviceOf(shown), ...advice],
    plugin,
    invariant,
  });
}
