/**
 * Moves 8 or 16 bytes of global memory at once, which a driver does not do for the words by itself. Where a guest
 * instruction moved 16 at an address that need not be aligned, the address is tested.
 */
import { accessBytes, accessType, argumentOffset, spanFrom } from "../../ir/accesses.ts";
import { type Inst, noOrigin } from "../../ir/instruction.ts";
import { alignmentOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Spv } from "./enums.ts";
import type { FunctionWriter } from "./function_writer.ts";
import { globalAddress, loadGlobal, storeGlobal } from "./global_memory.ts";

const { i1, i32 } = Type;

/** The accesses to move along with this one, itself first; null if there are none. */
export function vectorFrom(w: FunctionWriter, first: Inst): readonly Inst[] | null {
  const size = accessBytes(first);
  if (size < 4 || argumentOffset(first) >= 0) return null;
  const span = spanFrom(first), alignment = alignmentOf(first.aux), last = span[16 / size - 1];
  // A driver with this fault runs on a CPU, where the test would cost more than it saves.
  const mayTest = first.origin !== noOrigin && last?.origin === first.origin && !w.faults.includes("idleLoads");
  const bytes = last !== undefined && (alignment === 16 || mayTest) ? 16 : Math.min(alignment, 8);
  return bytes > size && span.length > 1 ? span.slice(0, bytes / size) : null;
}

/** Gives the vector that was loaded; 0 for a store. */
function moveWhole(w: FunctionWriter, parts: readonly Inst[], address: number, vector: number): number {
  const [first] = parts, bytes = parts.length * accessBytes(first);
  if (first.op === Op.load) return loadGlobal(w, first, address, vector, bytes);
  const value = w.typedAll(Spv.CompositeConstruct, vector, parts.map(({ c }) => w.value(c)));
  return storeGlobal(w, first, address, vector, bytes, value);
}

function moveInParts(w: FunctionWriter, parts: readonly Inst[], vector: number): number {
  const type = w.module.type(accessType(parts[0])), bytes = accessBytes(parts[0]);
  const loaded = parts.map((part) =>
    part.op === Op.load
      ? loadGlobal(w, part, globalAddress(w, part), type, bytes)
      : storeGlobal(w, part, globalAddress(w, part), type, bytes, w.value(part.c))
  );
  return parts[0].op === Op.load ? w.typedAll(Spv.CompositeConstruct, vector, loaded) : 0;
}

function moveIfAligned(w: FunctionWriter, parts: readonly Inst[], address: number, vector: number): number {
  const last = w.word(parts.length * accessBytes(parts[0]) - 1), whole = w.id(), apart = w.id(), merge = w.id();
  const excess = w.op2(Spv.BitwiseAnd, i32, w.op1(Spv.UConvert, i32, address), last);
  w.openSelection(w.op2(Spv.IEqual, i1, excess, w.word(0)), whole, apart, merge);
  w.begin(whole);
  const atOnce = moveWhole(w, parts, address, vector);
  w.jump(merge);
  w.begin(apart);
  const oneByOne = moveInParts(w, parts, vector);
  w.jump(merge);
  w.begin(merge);
  w.selectionDepth--;
  return atOnce === 0 ? 0 : w.typedAll(Spv.Phi, vector, [atOnce, whole, oneByOne, apart]);
}

/** Prints all of a vector's loads or stores, and records the loads' values. */
export function moveVector(w: FunctionWriter, parts: readonly Inst[]): void {
  const [first] = parts, type = accessType(first), vector = w.module.vector(type, parts.length);
  const aligned = alignmentOf(first.aux) >= parts.length * accessBytes(first);
  const loaded = (aligned ? moveWhole : moveIfAligned)(w, parts, globalAddress(w, first), vector);
  if (loaded !== 0) parts.forEach(({ id }, index) => w.ids[id] = w.extract(type, loaded, index));
}
