/** The control stack, as it is known before the code runs: calls, and Maxwell's reconvergence entries. */
import { Refusal } from "../../../pipeline/refusal.ts";

const maxDepth = 256;

/** An entry with all below it. Equal stacks are one object, and code is lifted once for each stack that reaches it. */
export class Stack {
  /** By address, the place in the search's list of the instruction that runs with this stack. */
  readonly indexAt = new Map<number, number>();
  private readonly depth: number;
  private above: Map<string, Stack> | null = null;

  /** With no arguments, the empty stack. */
  constructor(readonly kind: string = "", readonly address: number = -1, readonly below: Stack | null = null) {
    this.depth = below === null ? 0 : below.depth + 1;
  }

  /** This stack with one more entry. */
  push(kind: string, address: number): Stack {
    const key = `${kind} ${address}`;
    let pushed = this.above?.get(key);
    if (pushed !== undefined) return pushed;
    if (this.depth === maxDepth) throw new Refusal(`the control stack grows past ${maxDepth} entries`);
    (this.above ??= new Map()).set(key, pushed = new Stack(kind, address, this));
    return pushed;
  }

  /** This stack with a call that returns to an address. Recursion is refused. */
  call(returnAddress: number): Stack {
    for (let entry = this.find("call"); entry !== null; entry = entry.below!.find("call")) {
      if (entry.address === returnAddress) throw new Refusal("the call is recursive, which is not supported");
    }
    return this.push("call", returnAddress);
  }

  /** The highest entry of a kind. */
  find(kind: string): Stack | null {
    if (this.kind === kind) return this;
    let entry = this.below;
    while (entry !== null && entry.kind !== kind) entry = entry.below;
    return entry;
  }
}
