/** Ways into the LLVM front end, for its tests. */
import { llvm } from "../../../frontends/llvm/mod.ts";
import { printGeneralModule } from "../../../ir/general/print/module.ts";
import type { Context } from "../../../pipeline/plugin.ts";
import { type Problem, Refusal } from "../../../pipeline/refusal.ts";

export const source = (text: string, name = "input") => ({ name, bytes: new TextEncoder().encode(text) });

export const open = (text: string, arch?: string) => llvm().open({ ...source(text), arch });

/** A context that keeps its warnings. */
export const context = (warnings: Problem[] = []) => ({ warn: (problem) => void warnings.push(problem) }) as Context;

export const read = (text: string) => open(text).load([], context());

/** The text that a module is given back as. */
export const reprint = (text: string) => printGeneralModule(read(text));

/** Where and why a text is refused. */
export function refusal(text: string): string {
  try {
    read(text);
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return `${thrown.problems[0].place?.where} ${thrown.message}`;
  }
  return "accepted";
}

/** A function round some lines, which start on line 2. */
export const inFunction = (lines: string) => `define void @f(i32 %a, ptr %p) {\n${lines}\nret void\n}`;
