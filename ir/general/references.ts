/** Finds the functions, variables and aliases that code mentions, directly or through initialisers. */
import type { Inst } from "../instruction.ts";
import type { Constant, Global, Name } from "./detail.ts";
import { General } from "./ops.ts";

/** The constant that a value is, unless it is a scalar number or `undef`. */
export function constantOf(value: Inst): Constant | null {
  return value.op === General.constant ? value.detail!.constant : null;
}

/** A search that reports each name once, however many constants it is given. */
export class References {
  private readonly globals: ReadonlyMap<Name, Global>;
  private readonly found: (name: Name) => void;
  private readonly seen = new Set<Name | Constant>();

  constructor(globals: ReadonlyMap<Name, Global>, found: (name: Name) => void) {
    this.globals = globals;
    this.found = found;
  }

  /** Searches an instruction's operands, from the one at `first`. */
  searchOperands(inst: Inst, first = 0): void {
    for (let i = first, count = inst.operandCount; i < count; i++) {
      const constant = constantOf(inst.operand(i));
      if (constant === null || this.seen.has(constant)) continue;
      this.seen.add(constant);
      this.search(constant);
    }
  }

  private search(root: Constant): void {
    for (const work = [root]; work.length > 0;) {
      const constant = work.pop()!;
      if (constant.kind === "splat") work.push(constant.element);
      else if (constant.kind === "aggregate") { for (const element of constant.elements) work.push(element); }
      else if (constant.kind === "expression") { for (const operand of constant.operands) work.push(operand); }
      else if (constant.kind === "global" && !this.seen.has(constant.name)) {
        this.seen.add(constant.name);
        this.found(constant.name);
        const value = this.globals.get(constant.name)?.value ?? null;
        if (value !== null) work.push(value);
      }
    }
  }
}
