/**
 * Keeps SSA form while a function is written anew as nested constructs.
 *
 * A value is available for as long as the side of the `if` that defines it is open. Beyond that, it is brought out by a
 * phi at each join. The phi's other operand is undefined: the definition dominated the use in the old graph, so a lane
 * that comes to the use has come by way of the definition.
 */
import type { Block } from "../../ir/block.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { listOf } from "../../ir/lists.ts";
import { Op } from "../../ir/ops.ts";
import { uint8Table } from "../../ir/side_tables.ts";

/** One side of an `if`. */
export interface Side {
  /** Null while the side is open. */
  join: Block | null;
  /** Its index among the join's predecessors. */
  readonly index: 0 | 1;
  /**
   * If the `if` stands directly in a merged loop, that loop's header. A lane may go round such a loop between a
   * definition and a use, so the lanes that skip the side keep the value that they had.
   */
  readonly carrier: Block | null;
}

/** The new blocks, the sides that they are in, and the instructions that were made for them. */
export class Scopes {
  /** The innermost open side; null outside every `if`. */
  side: Side | null = null;
  private readonly builder: Builder;
  /** The blocks and instructions from these ids on are new. */
  private readonly firstBlock: number;
  private readonly firstValue: number;
  /** By new block, from 0. */
  private readonly sides: (Side | null)[] = [];
  /** By value id, the phi that brings it out of its side. */
  private readonly outside: (Inst | null)[];
  /** The new values that old instructions or terminators use. */
  private readonly used: Inst[] = [];

  constructor(builder: Builder) {
    this.builder = builder;
    this.firstBlock = builder.fn.blocks.length;
    this.firstValue = builder.fn.idLimit;
    this.outside = new Array<Inst | null>(this.firstValue).fill(null);
  }

  /** Adds a block in the open side. */
  addBlock(): Block {
    this.sides.push(this.side);
    return this.builder.fn.addBlock();
  }

  /** Whether a value was made for the new form. */
  isNew(value: Inst): boolean {
    return value.id >= this.firstValue;
  }

  /** What stands for a value at the point that has been reached. */
  available(value: Inst): Inst {
    while (value.block !== null) {
      const side = this.sides[value.block.id - this.firstBlock];
      if (side === null || side.join === null) break;
      while (this.outside.length <= value.id) this.outside.push(null);
      value = this.outside[value.id] ??= this.bringOut(value, side);
    }
    return value;
  }

  private bringOut(value: Inst, { join, index, carrier }: Side): Inst {
    const { builder } = this, undef = builder.fn.undef(value.type), phi = builder.phi(join!, value.type);
    const other = carrier === null ? undef : builder.phi(carrier, value.type, listOf(undef, phi));
    phi.list = index === 0 ? listOf(value, other) : listOf(other, value);
    return phi;
  }

  /** The same as `available`, for an operand of an old instruction or of a terminator. */
  use(value: Inst): Inst {
    value = this.available(value);
    if (this.isNew(value)) this.used.push(value);
    return value;
  }

  /** Removes the old blocks, and the new values that nothing came to use. */
  finish(): void {
    const { fn } = this.builder, { used } = this, live = uint8Table(fn.idLimit);
    for (let value = used.pop(); value !== undefined; value = used.pop()) {
      if (live[value.id] || !this.isNew(value)) continue;
      live[value.id] = 1;
      for (let i = 0; i < value.operandCount; i++) used.push(value.operand(i));
    }
    fn.removeBlocks((block) => block.id < this.firstBlock);
    fn.forEach((inst) => {
      if (this.isNew(inst) && !live[inst.id] && !inst.op.terminator) fn.remove(inst);
    });
  }

  /** The complement of a flag. */
  not(flag: Inst): Inst {
    return this.isNew(flag) && flag.op === Op.not ? flag.a : this.builder.not(flag);
  }
}
