/** How a plugin says that it cannot go on. */
import type { Fn } from "../ir/function.ts";
import type { Inst } from "../ir/instruction.ts";
import type { Place } from "../ir/module.ts";

/** Something wrong, and where: at an IR instruction, or at a place in the input. */
export interface Problem {
  readonly message: string;
  readonly inst?: Inst;
  readonly place?: Place;
  /** The function that it is in. Only a pass over a whole module needs to say, and only if there is no `inst`. */
  readonly fn?: Fn;
  /** The kernel that it is in. Only a front end that is loading several needs to say. */
  readonly kernel?: string;
  /** Whether it is in the source's environment, not in its bytes. */
  readonly inEnvironment?: boolean;
  /** What the user can do about it. */
  readonly help?: string;
}

/**
 * Thrown by a plugin for input that it cannot handle. The runner adds the input, the kernel and the plugin's name.
 * Anything else that a plugin throws is reported as a bug in that plugin.
 */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly problems: readonly Problem[];

  constructor(problems: string | Problem | readonly Problem[]) {
    const list = typeof problems === "string" ? [{ message: problems }] : "message" in problems ? [problems] : problems;
    super(list[0].message);
    this.problems = list;
  }
}
