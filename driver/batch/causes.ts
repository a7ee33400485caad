/** Groups a batch's errors or warnings by what caused them, wherever that was. */
import type { Diagnostic, Finding } from "../../pipeline/diagnostic.ts";

/** One cause, and whom it struck. */
export interface Cause {
  readonly message: string;
  readonly kernels: number;
  readonly inputs: number;
  /** Its first place in each of the first few inputs. */
  readonly examples: readonly Finding[];
  /** The first of its diagnostics. */
  readonly first: Diagnostic;
}

interface Tally extends Cause {
  kernels: number;
  inputs: number;
  readonly examples: Finding[];
  lastInput?: string;
}

const examplesKept = 5;

/** A message without the address and words of its instruction, or the numbers of values and blocks. */
function generalise(message: string): string {
  return message.replace(/ \(at 0x[^()]*\)$/, "").replace(/([%^])\d+/g, "$1N");
}

/** Counts causes. The diagnostics of one input must come together. */
export class Causes {
  private readonly tallies = new Map<string, Tally>();

  /** Counts the diagnostic of one kernel, or of a whole input. A refusal may have several causes. */
  add(diagnostic: Diagnostic, input: string): void {
    const { title, findings, invariant } = diagnostic, seen = new Set<string>();
    for (const finding of findings.length > 0 ? findings : [{ message: title, input }]) {
      const message = generalise(invariant === undefined ? finding.message : title.replace(/ in \d+ places.*/, ""));
      if (seen.has(message) || /^\d+ more are not listed$/.test(message)) continue;
      seen.add(message);
      let tally = this.tallies.get(message);
      if (!tally) {
        this.tallies.set(message, tally = { message, kernels: 0, inputs: 0, examples: [], first: diagnostic });
      }
      if (finding.within !== undefined) tally.kernels++;
      if (tally.lastInput === input) continue;
      tally.lastInput = input;
      if (tally.inputs++ < examplesKept) tally.examples.push(finding);
    }
  }

  /** The causes, the commonest first. */
  list(): Cause[] {
    return [...this.tallies.values()].map(({ lastInput: _, ...cause }) => cause)
      .sort((a, b) => b.inputs - a.inputs || b.kernels - a.kernels);
  }
}
