/** Which instructions matter: those with effects, and whatever they use. */
import type { Fn } from "../function.ts";
import { General, generalOps } from "../general/ops.ts";
import type { Inst } from "../instruction.ts";
import { ops } from "../ops.ts";
import { uint8Table } from "../side_tables.ts";

const effectOps = ops.filter((op) => op.effect);
const generalEffectOps = [...effectOps, ...generalOps.filter((op) => op.effect)];

/** A growing set of live instructions. */
export class LiveValues {
  private readonly marks: Uint8Array;
  private readonly work: Inst[] = [];

  constructor(private readonly fn: Fn) {
    this.marks = uint8Table(fn.idLimit);
  }

  /** Removes a function's unused values, and keeps every block. */
  static sweep(fn: Fn): void {
    const live = new LiveValues(fn);
    live.addEffects(true);
    live.close();
    live.removeRest();
  }

  has(inst: Inst): boolean {
    return this.marks[inst.id] === 1;
  }

  /** Adds an instruction. What it uses is added by the next `close`. */
  add(inst: Inst): void {
    if (this.marks[inst.id] === 1) return;
    this.marks[inst.id] = 1;
    if (inst.block !== null) this.work.push(inst);
  }

  /** Adds every effect that can happen, and the terminators too if asked. */
  addEffects(terminators: boolean): void {
    const effects = this.fn.find(...this.fn.detail === null ? effectOps : generalEffectOps);
    for (const inst of effects) if (!(inst.op.guarded && inst.a.isZero)) this.add(inst);
    if (terminators) { for (const block of this.fn.blocks) this.add(block.last!); }
  }

  /** Adds all that the set uses. `visit` sees each instruction once, and may add more. */
  close(visit?: (inst: Inst) => void): void {
    while (this.work.length > 0) {
      const inst = this.work.pop()!;
      for (let i = inst.operandCount - 1; i >= 0; i--) this.add(inst.operand(i));
      visit?.(inst);
    }
  }

  /** Removes every other instruction but the terminators and the debug records. */
  removeRest(): void {
    for (const block of this.fn.blocks) {
      for (let inst = block.first!; inst !== block.last; inst = inst.next!) {
        if (this.marks[inst.id] === 0 && inst.op !== General.debug) this.fn.remove(inst);
      }
    }
  }
}
