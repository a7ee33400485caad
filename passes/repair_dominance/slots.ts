/** Which stack slot an address is in. */
import type { Fn } from "../../ir/function.ts";
import { General } from "../../ir/general/ops.ts";
import type { Inst } from "../../ir/instruction.ts";
import { calleeName } from "./pure_calls.ts";

const derivations = [General.getelementptr, General.bitcast, General.addrspacecast];

function hasVariableIndex(step: Inst): boolean {
  for (let i = 1; i < step.operandCount; i++) if (!step.operand(i).isConstant) return true;
  return false;
}

/** Follows the addresses of one function, as it was at the start, each once. */
export class Slots {
  private readonly known: (Inst | null | undefined)[];
  private readonly indexed: Uint8Array;

  constructor(fn: Fn) {
    this.known = new Array(fn.idLimit);
    this.indexed = new Uint8Array(fn.idLimit);
  }

  /** The `alloca` that an address is, or is an offset or a cast of; else null. */
  of(address: Inst): Inst | null {
    const { known } = this, chain: Inst[] = [];
    // Marking each step as it is taken ends the walk of an address that is derived from itself.
    for (; known[address.id] === undefined && derivations.includes(address.op); address = address.operand(0)) {
      known[address.id] = null;
      chain.push(address);
    }
    const slot = address.op === General.alloca ? address : known[address.id] ?? null;
    for (const step of chain.reverse()) {
      known[step.id] = slot;
      this.indexed[step.id] = this.indexed[step.operand(0).id] | +hasVariableIndex(step);
    }
    return slot;
  }

  /** The same, but only if the offset is not a constant. */
  indexedBy(address: Inst): Inst | null {
    const slot = this.of(address);
    return this.indexed[address.id] === 0 ? null : slot;
  }

  /** The slot whose lifetime a call starts or ends; else null. */
  markedBy(call: Inst): Inst | null {
    return `${calleeName(call)}`.startsWith("llvm.lifetime.") ? this.of(call.operand(call.operandCount - 1)) : null;
  }
}
