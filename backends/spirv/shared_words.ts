/**
 * Finds the word that a shared access names, and tests it against the end of shared memory. The words of one aligned
 * vector share a test and an index, which lets a driver move them as one.
 */
import { accessBytes, accessType } from "../../ir/accesses.ts";
import type { Inst } from "../../ir/instruction.ts";
import { alignmentOf, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Spv } from "./enums.ts";
import type { FunctionWriter } from "./function_writer.ts";

const { i1, i32 } = Type;

/** The ids of whether a word is in shared memory, of its index, and of an index that is in the array either way. */
export interface SharedWord {
  readonly inside: number;
  readonly index: number;
  readonly safeIndex: number;
}

/** The aligned bytes that an access starts. */
export interface SharedVector {
  readonly first: Inst;
  readonly word: SharedWord;
}

/** The index of the word, of its own size, that a shared or private access names. */
export function wordIndex(w: FunctionWriter, inst: Inst): number {
  const { b, imm } = inst, shift = 31 - Math.clz32(accessBytes(inst));
  if (b.isConstant) return w.word(b.imm + imm >>> shift);
  const address = imm === 0 ? w.value(b) : w.op2(Spv.IAdd, i32, w.value(b), w.word(imm));
  return w.op2(Spv.ShiftRightLogical, i32, address, w.word(shift));
}

const addsConstant = (address: Inst): boolean => address.op === Op.add && address.b.isConstant;
const baseOf = ({ b }: Inst): Inst => addsConstant(b) ? b.a : b;
const offsetOf = ({ b, imm }: Inst): number => addsConstant(b) ? b.b.imm + imm : imm;

function test(w: FunctionWriter, type: Type, index: number): SharedWord {
  const inside = w.op2(Spv.ULessThan, i1, index, w.module.sharedWords(type));
  return { inside, index, safeIndex: w.select(i32, inside, index, w.word(0)) };
}

/** A later word of a vector. It needs a test of its own only if shared memory ends half way through one, or is empty. */
function following(w: FunctionWriter, first: SharedWord, words: number): SharedWord {
  const index = w.op2(Spv.IAdd, i32, first.index, w.word(words)), own = test(w, i32, index);
  const shares = w.module.sharedIsVectorsOf(words < 2 ? 2 : 4),
    beside = w.op2(Spv.IAdd, i32, first.safeIndex, w.word(words));
  return {
    inside: w.select(i1, shares, first.inside, own.inside),
    index,
    safeIndex: w.select(i32, shares, beside, own.safeIndex),
  };
}

/** Whether the next access, after a few pure instructions, stores the other word of the 8 bytes that a store starts. */
export function startsPair(store: Inst): boolean {
  if (store.op !== Op.store || accessType(store) !== i32 || alignmentOf(store.aux) < 8) return false;
  let next = store.next!;
  for (let steps = 0; next.op.pure && steps < 16; steps++) next = next.next!;
  return next.op === Op.store && spaceOf(next.aux) === Space.shared && accessType(next) === i32 &&
    baseOf(next) === baseOf(store) &&
    offsetOf(next) === offsetOf(store) + 4;
}

/** The word of a shared access that may be past the end. */
export function locateShared(w: FunctionWriter, inst: Inst): SharedWord {
  if (accessType(inst) !== i32) return test(w, accessType(inst), wordIndex(w, inst));
  const last = w.sharedVector, alignment = alignmentOf(inst.aux);
  if (last !== null && last.first.block === inst.block && baseOf(last.first) === baseOf(inst)) {
    const bytes = offsetOf(inst) - offsetOf(last.first);
    if (bytes > 0 && bytes < alignmentOf(last.first.aux)) return following(w, last.word, bytes >> 2);
  }
  if (alignment <= 4) return test(w, i32, wordIndex(w, inst));
  // The mask changes nothing, and tells the driver of the alignment.
  const word = test(w, i32, w.op2(Spv.BitwiseAnd, i32, wordIndex(w, inst), w.word(-alignment >> 2)));
  w.sharedVector = { first: inst, word };
  return word;
}
