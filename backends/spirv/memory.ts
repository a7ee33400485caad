/** Loads, stores and atomics. Global memory is reached by device addresses; shared and private memory are arrays. */
import { accessBytes, accessesTo, accessType } from "../../ir/accesses.ts";
import { isWithin } from "../../ir/analyses/local_bounds.ts";
import { Update, updateOf, updates } from "../../ir/atomics.ts";
import type { Inst } from "../../ir/instruction.ts";
import { alignmentOf, isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { Glsl, MemoryOperand, Semantics, Spv, SpvScope, Storage } from "./enums.ts";
import type { FunctionWriter, Printers } from "./function_writer.ts";
import { globalAddress, globalPointer, loadGlobal, storeGlobal } from "./global_memory.ts";
import { Need } from "./needs.ts";
import { locateShared, startsPair, wordIndex } from "./shared_words.ts";
import { moveVector, vectorFrom } from "./vectors.ts";

const { i32, i64, f32 } = Type;

const atomicsByName: { readonly [Name in keyof typeof Update]?: number } = {
  exchange: Spv.AtomicExchange,
  compareExchange: Spv.AtomicCompareExchange,
  add: Spv.AtomicIAdd,
  sub: Spv.AtomicISub,
  and: Spv.AtomicAnd,
  or: Spv.AtomicOr,
  xor: Spv.AtomicXor,
  umin: Spv.AtomicUMin,
  umax: Spv.AtomicUMax,
  smin: Spv.AtomicSMin,
  smax: Spv.AtomicSMax,
  fadd: Spv.AtomicFAddEXT,
};
/** By the id of an update, its opcode if it has one. */
export const atomicOpcodes: readonly (number | undefined)[] = updates.map(({ name }) =>
  atomicsByName[name as keyof typeof Update]
);

/** An atomic update, or a load or store as one. Like every atomic of the IR, it orders nothing but itself. */
function atomic(w: FunctionWriter, inst: Inst, pointer: number, scope: number): number {
  const { op } = inst, type = accessType(inst), scopeId = w.word(scope), relaxed = w.word(Semantics.Relaxed);
  if (type === f32) w.module.needs.add(Need.floatAtomicAdd);
  if (type === i64) w.module.needs.add(scope === SpvScope.Workgroup ? Need.sharedAtomics64 : Need.globalAtomics64);
  if (op === Op.load) return w.op3(Spv.AtomicLoad, type, pointer, scopeId, relaxed);
  const value = w.value(inst.c);
  if (op === Op.store) {
    w.out.put4(Spv.AtomicStore, pointer, scopeId, relaxed, value);
    return 0;
  }
  const opcode = atomicOpcodes[updateOf(inst.aux).id]!, typeId = w.module.type(type), id = w.id();
  if (op === Op.atomic) w.out.put(opcode, 6, typeId, id, pointer, scopeId, relaxed, value);
  else w.out.putAll(opcode, [typeId, id, pointer, scopeId, relaxed, relaxed, value, w.value(inst.d)]);
  return id;
}

/** A vector's loads are printed at the first of them, and its stores at the last. */
function accessVector(w: FunctionWriter, inst: Inst, parts: readonly Inst[]): number {
  const isLast = inst === parts[parts.length - 1];
  if (inst.op === Op.load ? inst === parts[0] : isLast) moveVector(w, parts);
  if (isLast) w.globalVector = null;
  return w.ids[inst.id];
}

function accessGlobal(w: FunctionWriter, inst: Inst): number {
  const parts = w.globalVector ??= vectorFrom(w, inst);
  if (parts !== null) return accessVector(w, inst, parts);
  const { op } = inst, type = accessType(inst), stored = w.module.storedType(type), narrow = bitWidth(type) < 32;
  const address = globalAddress(w, inst), alignment = alignmentOf(inst.aux);
  if (op.attribute === "atomic") return atomic(w, inst, globalPointer(w, address, stored), SpvScope.QueueFamily);
  if (op === Op.store) {
    const value = narrow ? w.typed1(Spv.UConvert, stored, w.value(inst.c)) : w.value(inst.c);
    return storeGlobal(w, inst, address, stored, alignment, value);
  }
  const loaded = loadGlobal(w, inst, address, stored, alignment);
  return narrow ? w.op1(Spv.UConvert, i32, loaded) : loaded;
}

/** Past the end, a load gives zero. So does an atomic, which like a store must then not happen at all. */
function accessShared(w: FunctionWriter, inst: Inst): number {
  const word = accessType(inst), { module } = w;
  if (word === f32) throw new Refusal({ message: "shared memory holds integers, so it has no float atomic", inst });
  w.hasSharedViews ??= accessesTo(w.fn, Space.shared).some((each) => accessBytes(each) < 4);
  const array = w.hasSharedViews ? module.sharedView(word) : module.sharedMemory(word);
  w.variables.add(array);
  const waiting = w.waitingStore;
  if (waiting === null && isWithin(inst, w.kernel.sharedBytes)) {
    return accessSharedWord(w, inst, array, wordIndex(w, inst));
  }
  const { inside, index, safeIndex } = locateShared(w, inst);
  if (inst.op === Op.load) {
    return w.select(word, inside, accessSharedWord(w, inst, array, safeIndex), w.integer(word, 0));
  }
  // Shared memory ends at a multiple of 8 bytes, so one branch serves both words.
  w.waitingStore = waiting === null && startsPair(inst) ? { store: inst, index } : null;
  if (w.waitingStore !== null) return 0;
  const head = w.label, guarded = w.id(), merge = w.id();
  w.openSelection(inside, guarded, merge, merge);
  w.begin(guarded);
  if (waiting !== null) accessSharedWord(w, waiting.store, array, waiting.index);
  const old = accessSharedWord(w, inst, array, index);
  w.jump(merge);
  w.begin(merge);
  w.selectionDepth--;
  return inst.op === Op.store ? 0 : w.phi(word, old, guarded, w.integer(word, 0), head);
}

/** Gives the access's value; 0 for a store. */
function accessSharedWord(w: FunctionWriter, inst: Inst, array: number, index: number): number {
  const { op } = inst, word = accessType(inst), narrow = bitWidth(word) < 32, stored = w.module.sizedType(word);
  const type = w.module.pointer(Storage.Workgroup, stored);
  const pointer = w.hasSharedViews
    ? w.typedAll(Spv.AccessChain, type, [array, w.word(0), index])
    : w.typed2(Spv.AccessChain, type, array, index);
  // A volatile word is atomic, because lavapipe 22 loses later stores after a MakePointerVisible on shared memory.
  if (op.attribute === "atomic" || isVolatile(inst.aux)) return atomic(w, inst, pointer, SpvScope.Workgroup);
  if (op === Op.load) {
    const loaded = w.typed2(Spv.Load, stored, pointer, MemoryOperand.NonPrivatePointer);
    return narrow ? w.op1(Spv.UConvert, i32, loaded) : loaded;
  }
  const value = narrow ? w.typed1(Spv.UConvert, stored, w.value(inst.c)) : w.value(inst.c);
  w.out.put3(Spv.Store, pointer, value, MemoryOperand.NonPrivatePointer);
  return 0;
}

/** The length of a kernel's array of private words: its private memory rounded up to 8 bytes, and never none. */
export function privateWords(w: FunctionWriter): number {
  return Math.max(Math.ceil(w.kernel.privateBytes / 8) * 2, 1);
}

/** A stray address goes to the last word, where it can harm nothing but the lane's own data. */
function accessPrivate(w: FunctionWriter, inst: Inst): number | void {
  let index = wordIndex(w, inst);
  if (!isWithin(inst, w.kernel.privateBytes)) index = w.glsl(Glsl.UMin, i32, index, w.word(privateWords(w) - 1));
  const pointerType = w.module.pointer(Storage.Function, w.module.type(i32));
  const pointer = w.typed2(Spv.AccessChain, pointerType, w.privateMemory ||= w.id(), index);
  return inst.op === Op.load ? w.op1(Spv.Load, i32, pointer) : w.out.put2(Spv.Store, pointer, w.value(inst.c));
}

function access(w: FunctionWriter, inst: Inst): number | void {
  const space = spaceOf(inst.aux);
  if (space === Space.private) return accessPrivate(w, inst);
  return space === Space.shared ? accessShared(w, inst) : accessGlobal(w, inst);
}

/** The printers of the memory ops. */
export const memoryPrinters: Printers = { load: access, store: access, atomic: access, atomic2: access };
