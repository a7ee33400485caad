/** Questions about loads, stores and atomics. */
import type { Builder } from "./builder.ts";
import type { Fn } from "./function.ts";
import type { Inst } from "./instruction.ts";
import type { Kernel } from "./kernel.ts";
import { isVolatile, Space, spaceOf } from "./memory.ts";
import { Op, ops } from "./ops.ts";
import { bitWidth, type Type } from "./types.ts";

/** Whether an instruction is a load, a store or an atomic. */
export function isAccess(inst: Inst): boolean {
  return inst.op.attribute === "access" || inst.op.attribute === "atomic";
}

const accessOps = ops.filter(({ attribute }) => attribute === "access" || attribute === "atomic");

/** A function's loads, stores and atomics in these spaces, or in any if none is named, in no useful order. */
export function accessesTo(fn: Fn, ...spaces: readonly Space[]): Inst[] {
  const all = fn.find(...accessOps);
  return spaces.length === 0 ? all : all.filter(({ aux }) => spaces.includes(spaceOf(aux)));
}

/** The type that an access reads or writes. */
export function accessType(access: Inst): Type {
  return access.op === Op.store ? access.c.type : access.type;
}

/** How many bytes an access covers. */
export function accessBytes(access: Inst): number {
  return bitWidth(accessType(access)) >> 3;
}

/** Where in the argument block an access is, if its address is `arguments` plus a constant; otherwise negative. */
export function argumentOffset(access: Inst): number {
  const address = access.b;
  if (address.op === Op.arguments) return access.imm;
  if (address.op !== Op.add || address.a.op !== Op.arguments || !address.b.isConstant) return -1;
  return address.b.aux * 2 ** 32 + (address.b.imm >>> 0) + access.imm;
}

/** The private address that stands for a vector register on entry, and for a word of the results. */
export function registerAddress(index: number): number {
  return ~index << 2;
}

/** The index whose `registerAddress` an access is at, in a kernel that has `registers`; otherwise negative. */
export function registerAt(kernel: Kernel, { aux, b: address, imm: offset }: Inst): number {
  const isRegister = kernel.registers !== undefined && spaceOf(aux) === Space.private && address.isConstant;
  return isRegister ? ~(address.imm + offset >> 2) : -1;
}

const longestSpan = 16, widestGap = 16;

/**
 * An access and the loads or stores that continue it, as the parts of a vector do: one op, size, guard and address,
 * each offset where the last one ended, and only a few pure instructions between them. A span of loads may run where
 * its first stands, and a span of stores where its last does.
 */
export function spanFrom(first: Inst): Inst[] {
  const span = [first], bytes = accessBytes(first);
  if (first.op.attribute === "atomic") return span;
  for (let inst = first.next, gap = 0; inst !== null && span.length < longestSpan; inst = inst.next) {
    if (inst.op.pure && ++gap <= widestGap) continue;
    if (inst.op !== first.op || inst.a !== first.a || inst.b !== first.b) break;
    if (spaceOf(inst.aux) !== spaceOf(first.aux) || isVolatile(inst.aux) !== isVolatile(first.aux)) break;
    if (accessBytes(inst) !== bytes || inst.imm !== first.imm + span.length * bytes) break;
    span.push(inst);
    gap = 0;
  }
  return span;
}

/** Makes an access like `access` at the builder's position, with another guard, address, offset and `aux`. */
export function copyAccess(b: Builder, access: Inst, guard: Inst, address: Inst, offset: number, aux: number): Inst {
  const count = access.operandCount, c = count > 2 ? access.c : null, d = count > 3 ? access.d : null;
  b.origin = access.origin;
  return b.create(access.op, access.type, guard, address, c, d, offset, aux);
}
