/** Branches and loops within the expansion of one instruction. The builder is at the open end of a block throughout. */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Pieces } from "./pieces.ts";

/** Builds `condition ? ifTrue() : ifFalse()`, running only the side that is chosen. */
export function choose(b: Builder, condition: Inst, ifTrue: () => Pieces, ifFalse: () => Pieces): Pieces {
  if (condition.isConstant) return condition.isZero ? ifFalse() : ifTrue();
  const sides = [b.fn.addBlock(), b.fn.addBlock()], join = b.fn.addBlock();
  b.branch(condition, sides[0], sides[1]);
  const [whenTrue, whenFalse] = [ifTrue, ifFalse].map((side, i) => {
    b.atEnd(sides[i]);
    const pieces = side();
    b.jump(join);
    return pieces;
  });
  b.atEnd(join);
  return whenTrue.map((piece, i) => b.phi(join, piece.type, [piece, whenFalse[i]]));
}

/** What one turn of a loop gives: the state for the next, and whether there is one. */
export interface Turn {
  readonly next: Pieces;
  readonly again: Inst;
}

/** Builds a loop whose body runs at least once, and gives the state after the last turn. */
export function repeat(b: Builder, initial: Pieces, body: (state: Pieces) => Turn): Pieces {
  const header = b.fn.addBlock(), exit = b.fn.addBlock();
  b.jump(header);
  b.atEnd(header);
  const state = initial.map((piece) => b.phi(header, piece.type, [piece])), { next, again } = body(state);
  b.branch(again, header, exit);
  state.forEach((phi, i) => phi.setOperand(1, next[i]));
  b.atEnd(exit);
  return next;
}
