/** Instructions, which are also the values that they define. */
import type { Block } from "./block.ts";
import type { Detail } from "./general/detail.ts";
import type { OpInfo } from "./op_info.ts";
import { Op } from "./ops.ts";
import { bitWidth, lowMask, type Type } from "./types.ts";

/** The origin of an instruction that came from nowhere in the input. */
export const noOrigin = -1;

/**
 * The one class of every instruction, constant and parameter. Make them with a `Builder`, and change them through
 * `setOperand` and the methods of `Fn`, which is how cached analyses and the pass manager learn of a change.
 *
 * A replaced value forwards to its replacement, and the operand getters follow that, so replacing takes constant time.
 */
export class Inst {
  /** Dense within the function, below `fn.idLimit`. */
  id: number;
  readonly op: OpInfo;
  readonly type: Type;
  /** An attribute; `op.attribute` says which. A constant's low word. */
  readonly imm: number;
  /** A second attribute. A constant's high word. */
  readonly aux: number;
  /** Where in the input it came from: a key for the module's `origins`. */
  origin: number;
  /** Null for a floating value, and after removal. */
  block: Block | null = null;
  previous: Inst | null = null;
  next: Inst | null = null;
  /** What `fn.replace` put in its place. */
  replacement: Inst | null = null;
  private slotA: Inst | null;
  private slotB: Inst | null;
  private slotC: Inst | null;
  private slotD: Inst | null;
  /** The operands of a variadic op. They may have been replaced: read them with `operand`. */
  list: Inst[] | null = null;
  /** In a general function, its name and whatever else LLVM's text says of it. */
  detail: Detail | null = null;

  constructor(
    id: number,
    op: OpInfo,
    type: Type,
    a: Inst | null,
    b: Inst | null,
    c: Inst | null,
    d: Inst | null,
    imm: number,
    aux: number,
    origin: number,
  ) {
    this.id = id;
    this.op = op;
    this.type = type;
    this.imm = imm;
    this.aux = aux;
    this.origin = origin;
    this.slotA = a;
    this.slotB = b;
    this.slotC = c;
    this.slotD = d;
  }

  /** The first operand. Like `b`, `c` and `d`, it exists only if the op's signature has it. */
  get a(): Inst {
    const value = this.slotA!;
    return value.replacement === null ? value : (this.slotA = value.current);
  }

  /** The second operand. */
  get b(): Inst {
    const value = this.slotB!;
    return value.replacement === null ? value : (this.slotB = value.current);
  }

  /** The third operand. */
  get c(): Inst {
    const value = this.slotC!;
    return value.replacement === null ? value : (this.slotC = value.current);
  }

  /** The fourth operand. */
  get d(): Inst {
    const value = this.slotD!;
    return value.replacement === null ? value : (this.slotD = value.current);
  }

  /** This value, or what has replaced it. For values kept outside the IR while it is being changed. */
  get current(): Inst {
    if (this.replacement === null) return this;
    let last = this.replacement;
    while (last.replacement !== null) last = last.replacement;
    for (let step = this.replacement; step !== last;) {
      const following = step.replacement!;
      step.replacement = last;
      step = following;
    }
    return this.replacement = last;
  }

  /** How many operands it has. */
  get operandCount(): number {
    if (this.list !== null) return this.list.length;
    return this.slotB === null ? (this.slotA === null ? 0 : 1) : this.slotC === null ? 2 : this.slotD === null ? 3 : 4;
  }

  /** An operand by position. A phi's operands go with its block's predecessors, in order. */
  operand(index: number): Inst {
    if (this.list === null) return index === 0 ? this.a : index === 1 ? this.b : index === 2 ? this.c : this.d;
    const value = this.list[index];
    return value.replacement === null ? value : (this.list[index] = value.current);
  }

  /** An operand as it is stored: perhaps replaced, perhaps missing. For code that must survive a broken function. */
  stored(index: number): Inst | null {
    if (this.list !== null) return this.list[index] ?? null;
    return index === 0 ? this.slotA : index === 1 ? this.slotB : index === 2 ? this.slotC : this.slotD;
  }

  /** Changes an operand. On a variadic op, the position just past the end appends. */
  setOperand(index: number, value: Inst): void {
    if (this.list !== null) {
      this.list[index] = value;
      // A guard is always to be had as `a`.
      if (index === 0 && this.op.guarded) this.slotA = value;
    } else if (index === 0) this.slotA = value;
    else if (index === 1) this.slotB = value;
    else if (index === 2) this.slotC = value;
    else this.slotD = value;
    this.block?.fn.touch(this);
  }

  /** Whether it is a constant; its bits are then in `imm` and `aux`. */
  get isConstant(): boolean {
    return this.op === Op.const;
  }

  /** Whether it is a constant with no bit set, such as false. */
  get isZero(): boolean {
    return this.op === Op.const && (this.imm | this.aux) === 0;
  }

  /** Whether it is a constant with every bit set, such as true. */
  get isAllOnes(): boolean {
    return this.op === Op.const && this.imm === lowMask(this.type) && (this.aux === -1 || bitWidth(this.type) < 64);
  }
}
