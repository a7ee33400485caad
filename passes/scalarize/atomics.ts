/** Fences, and atomic updates of 8 to 64 bits. What has no core update is a compare-exchange loop on its word. */
import { Update, type UpdateInfo } from "../../ir/atomics.ts";
import { printType } from "../../ir/general/print/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Scope } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, intType, isFloat, Type } from "../../ir/types.ts";
import { bitcast, integerLike } from "./bits.ts";
import { repeat } from "./control.ts";
import { narrow, widen } from "./floats.ts";
import type { Lowering } from "./lowering.ts";
import { expectWritable, Window } from "./memory.ts";
import type { Pieces, Value } from "./pieces.ts";
import { locate, type Location } from "./pointers.ts";

/** The operations of `atomicrmw` that are core updates. `usub_cond` has 0 for the second value. */
const coreUpdates = new Map<string, UpdateInfo>(Object.entries({
  xchg: Update.exchange,
  add: Update.add,
  sub: Update.sub,
  and: Update.and,
  or: Update.or,
  xor: Update.xor,
  min: Update.smin,
  max: Update.smax,
  umin: Update.umin,
  umax: Update.umax,
  uinc_wrap: Update.inc,
  udec_wrap: Update.dec,
  usub_cond: Update.wrap,
  usub_sat: Update.subClamp,
  fadd: Update.fadd,
  fmin: Update.fmin,
  fmax: Update.fmax,
  fminimumnum: Update.fmin,
  fmaximumnum: Update.fmax,
}));

/** Orders accesses for the threads of a `syncscope`. One that is not known is taken for the widest. */
export function fence(cx: Lowering, syncscope: string): void {
  const scope = syncscope.replace(/-one-as$/, "");
  if (scope === "wavefront") cx.b.nullary(Op.waveSync);
  else if (scope === "workgroup" || scope === "block") cx.b.nullary(Op.fence, Scope.workgroup);
  else if (scope !== "singlethread") cx.b.nullary(Op.fence, Scope.device);
}

/** Refuses an atomic access that no GPU makes in one step. An alignment of 0 is the natural one. */
export function expectAtomic(cx: Lowering, type: Type, align = 0): void {
  const bits = cx.target.layout.bitsOf(type);
  if (![8, 16, 32, 64].includes(bits)) {
    cx.refuse(`an atomic access has 8, 16, 32 or 64 bits, unlike ${printType(type)}`);
  }
  if (align !== 0 && align * 8 < bits) cx.refuse("an atomic access must be aligned to its size");
}

/** One of the operations of `atomicrmw`, with no ordering. Gives the old value. */
export function readModifyWrite(cx: Lowering, operation: string, pointer: Value, value: Value): Pieces {
  const { b } = cx, { type } = value, location = locateForUpdate(cx, pointer, type), int = integerLike(cx, type);
  if (operation === "fsub" && isFloat(type)) {
    return readModifyWrite(cx, "fadd", pointer, { type, pieces: [b.unary(Op.fneg, value.pieces[0])] });
  }
  const update = coreUpdates.get(operation), onFloats = operation[0] === "f";
  const direct = onFloats
    ? type === Type.f32 || type === Type.f64
    : bitWidth(int) >= 32 && !isVectorSum(operation, value);
  if (update !== undefined && direct) {
    const [operand] = onFloats ? value.pieces : bitcast(cx, value, int);
    const second = update.op === Op.atomic2 ? b.fn.constant(int, 0) : undefined;
    const old = b.atomic(update, location.space, b.fn.true, location.address, 0, operand, second);
    return bitcast(cx, { type: old.type, pieces: [old] }, type);
  }
  const operands = cx.elements(value),
    asValue = (bits: Inst): Pieces => bitcast(cx, { type: int, pieces: [bits] }, type);
  return asValue(updateInLoop(cx, location, int, (bits) => {
    const olds = cx.elements({ type, pieces: asValue(bits) });
    return bitcast(cx, { type, pieces: olds.map((old, i) => combine(cx, operation, old, operands[i])) }, int)[0];
  }));
}

/** Whether the elements of a vector must be updated one by one. */
function isVectorSum(operation: string, value: Value): boolean {
  return value.pieces.length > 1 && operation !== "xchg";
}

/** `cmpxchg` with no ordering, which never fails without cause. Gives the old value, then whether it was replaced. */
export function compareExchange(cx: Lowering, pointer: Value, expected: Value, replacement: Value): Pieces {
  const { b } = cx, { type } = expected, location = locateForUpdate(cx, pointer, type), int = integerLike(cx, type);
  const [wanted] = bitcast(cx, expected, int), [next] = bitcast(cx, replacement, int);
  const old = bitWidth(int) >= 32
    ? b.atomic(Update.compareExchange, location.space, b.fn.true, location.address, 0, next, wanted)
    : updateInLoop(cx, location, int, (old) => b.select(b.eq(old, wanted), next, old));
  return [...bitcast(cx, { type: int, pieces: [old] }, type), b.eq(old, wanted)];
}

function locateForUpdate(cx: Lowering, pointer: Value, type: Type): Location {
  const location = locate(cx, pointer);
  expectAtomic(cx, type);
  expectWritable(cx, location.space);
  return location;
}

/** What an operation leaves in one element. */
function combine(cx: Lowering, operation: string, old: Value, operand: Value): Inst {
  const { b } = cx, update = coreUpdates.get(operation), [first] = old.pieces, [second] = operand.pieces;
  if (operation === "nand") return b.not(b.and(first, second));
  if (update?.float === false) return update.apply<Inst>(b, first, second, b.fn.constant(first.type, 0));
  if (operation[0] !== "f") cx.refuse(`the atomic operation \`${operation}\` is not supported`);
  const x = widen(cx, old), y = widen(cx, operand);
  if (operation === "fsub") return narrow(cx, b.binary(Op.fsub, x, y), old.type);
  if (update !== undefined) return narrow(cx, update.apply<Inst>(b, x, y, y), old.type);
  const extreme = b.binary(operation === "fminimum" ? Op.fmin : Op.fmax, x, y);
  return narrow(cx, b.select(b.binary(Op.unordered, x, y), NaN, extreme), old.type);
}

/** Replaces an integer in memory by a function of it, and gives the old one. */
function updateInLoop(cx: Lowering, { space, address }: Location, type: Type, update: (old: Inst) => Inst): Inst {
  const { b } = cx, bits = bitWidth(type), wordType = intType(Math.max(bits, 32));
  const wordAddress = bits < 32 ? b.and(address, -4) : address;
  const shift = bits < 32 ? b.shl(b.and(b.resize(address, Type.i32), 3), 3) : b.i32(0);
  const fieldOf = (word: Inst): Inst => b.resize(b.lshr(word, shift), type);
  const guess = new Window(cx, { space, address: wordAddress }, bitWidth(wordType) / 8, true).read(wordType, 0);
  const [word] = repeat(b, [guess], ([expected]) => {
    const old = fieldOf(expected), updated = update(old);
    const next = bits < 32 ? b.xor(expected, b.shl(b.resize(b.xor(old, updated), wordType), shift)) : updated;
    const found = b.atomic(Update.compareExchange, space, b.fn.true, wordAddress, 0, next, expected);
    return { next: [found], again: b.ne(found, expected) };
  });
  return fieldOf(word);
}
