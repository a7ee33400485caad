/** Single loads and stores of global memory, which is reached by device addresses. */
import { argumentOffset } from "../../ir/accesses.ts";
import type { Inst } from "../../ir/instruction.ts";
import { isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { MemoryOperand, Spv, SpvScope, Storage } from "./enums.ts";
import type { FunctionWriter } from "./function_writer.ts";
import { invocationIndex } from "./lanes.ts";
import { Need } from "./needs.ts";

const { i64 } = Type;

/** Whether it is a load that no lane may reach, and whose address may then be a bad one. */
function mayFaultIdle(w: FunctionWriter, inst: Inst): boolean {
  return inst.op === Op.load && inst.block !== w.fn.entry && argumentOffset(inst) < 0;
}

const varyingWord = (w: FunctionWriter): number => w.stage?.varyingWord() ?? invocationIndex(w);

/** An access's address with its offset. */
export function globalAddress(w: FunctionWriter, inst: Inst): number {
  const { b, imm } = inst, address = imm === 0 ? w.value(b) : w.op2(Spv.IAdd, i64, w.value(b), w.integer(i64, imm));
  return w.faults.includes("idleLoads") && mayFaultIdle(w, inst) ? w.scatter(address, varyingWord) : address;
}

/** A pointer to a type that is given by id. */
export function globalPointer(w: FunctionWriter, address: number, pointee: number): number {
  w.module.needs.add(Need.addresses);
  return w.typed1(Spv.ConvertUToPtr, w.module.pointer(Storage.PhysicalStorageBuffer, pointee), address);
}

/** Barriers order only the accesses that are marked non-private. A volatile one also goes past every cache. */
function memoryOperands({ op, aux }: Inst): number {
  const { Aligned, NonPrivatePointer, Volatile, MakePointerVisible, MakePointerAvailable } = MemoryOperand;
  if (!isVolatile(aux)) return spaceOf(aux) === Space.constant ? Aligned : Aligned | NonPrivatePointer;
  return Aligned | NonPrivatePointer | Volatile | (op === Op.load ? MakePointerVisible : MakePointerAvailable);
}

const scopeOf = (w: FunctionWriter, { aux }: Inst): number => isVolatile(aux) ? w.word(SpvScope.QueueFamily) : 0;

/** Loads a type, given by id, with the coherence of `inst`. */
export function loadGlobal(w: FunctionWriter, inst: Inst, address: number, type: number, alignment: number): number {
  const pointer = globalPointer(w, address, type), scope = scopeOf(w, inst), id = w.id();
  w.out.put(Spv.Load, scope === 0 ? 5 : 6, type, id, pointer, memoryOperands(inst), alignment, scope);
  return id;
}

/** Stores one likewise, and gives 0. */
export function storeGlobal(
  w: FunctionWriter,
  inst: Inst,
  address: number,
  type: number,
  alignment: number,
  value: number,
): number {
  const pointer = globalPointer(w, address, type), scope = scopeOf(w, inst);
  w.out.put(Spv.Store, scope === 0 ? 4 : 5, pointer, value, memoryOperands(inst), alignment, scope);
  return 0;
}
