/** The instructions that touch memory or call an intrinsic. */
import type { Detail } from "../../ir/general/detail.ts";
import { byGeneralOp } from "../../ir/general/ops.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Type } from "../../ir/types.ts";
import { compareExchange, expectAtomic, fence, readModifyWrite } from "./atomics.ts";
import { updateThrough } from "./buffer_pointers.ts";
import { lowerCall } from "./calls.ts";
import type { Lowering } from "./lowering.ts";
import { type AccessOptions, load, noteVolatile, store } from "./memory.ts";
import type { Pieces, Value } from "./pieces.ts";
import { lowerAlloca } from "./stack.ts";

/** Gives the pieces of an instruction's result. */
export type Effect = (cx: Lowering, inst: Inst) => Pieces;

const operand = (cx: Lowering, inst: Inst, index: number): Value => cx.value(inst.operand(index));

/** Checks an access, and puts the fence before it that its ordering asks for. */
function begin(cx: Lowering, detail: Detail, type: Type, pointer: Value): AccessOptions {
  const { align, volatile, ordering } = detail;
  if (volatile) noteVolatile(cx, pointer);
  if (ordering === "") return detail;
  expectAtomic(cx, type, align);
  if (/rel|seq_cst/.test(ordering)) fence(cx, detail.scope);
  return { align, volatile: true };
}

/** Puts the fence after an access that its ordering asks for. */
function end(cx: Lowering, { ordering, scope }: Detail, result: Pieces): Pieces {
  if (ordering !== "" && /acq|seq_cst/.test(ordering)) fence(cx, scope);
  return result;
}

const lowerLoad: Effect = (cx, inst) => {
  const pointer = operand(cx, inst, 0);
  return end(cx, inst.detail!, load(cx, inst.type, pointer, begin(cx, inst.detail!, inst.type, pointer)));
};

/** By op id. */
export const effects: readonly (Effect | undefined)[] = byGeneralOp<Effect>({
  alloca: (cx, inst) => [lowerAlloca(cx, inst)],
  load: lowerLoad,
  orderedLoad: lowerLoad,
  store(cx, inst) {
    const value = operand(cx, inst, 0), pointer = operand(cx, inst, 1);
    store(cx, value, pointer, begin(cx, inst.detail!, value.type, pointer));
    return end(cx, inst.detail!, []);
  },
  atomicrmw(cx, inst) {
    const pointer = operand(cx, inst, 0), value = operand(cx, inst, 1);
    begin(cx, inst.detail!, value.type, pointer);
    const update = (at: Value): Pieces => readModifyWrite(cx, inst.detail!.predicate, at, value);
    return end(cx, inst.detail!, updateThrough(cx, pointer, value.type, update));
  },
  cmpxchg(cx, inst) {
    const pointer = operand(cx, inst, 0), expected = operand(cx, inst, 1);
    begin(cx, inst.detail!, expected.type, pointer);
    const exchange = (at: Value): Pieces => compareExchange(cx, at, expected, operand(cx, inst, 2));
    const outside = (zero: Pieces): Pieces => [
      ...zero,
      cx.ints.compare("eq", cx.int({ ...expected, pieces: zero }), cx.int(expected)),
    ];
    return end(cx, inst.detail!, updateThrough(cx, pointer, expected.type, exchange, outside));
  },
  fence(cx, inst) {
    fence(cx, inst.detail!.scope);
    return [];
  },
  call: lowerCall,
  debug: () => [],
});
