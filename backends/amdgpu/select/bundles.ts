/**
 * Finds the loads, and the stores, of a block that one wide or paired instruction can do together. Loads are done where
 * the first of them stands and stores where the last does, so no access that may touch the same bytes lies between.
 */
import { accessBytes } from "../../../ir/accesses.ts";
import type { Block } from "../../../ir/block.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { alignmentOf, isVolatile, Space, spaceOf } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { addendOf } from "./addresses.ts";
import type { Selector } from "./selector.ts";

/** An access, with its address taken apart as `base + (index << shift) + offset`. */
export interface Member {
  readonly access: Inst;
  readonly bytes: number;
  readonly base: Inst | null;
  readonly index: Inst | null;
  readonly shift: number;
  readonly offset: number;
  /** Its place among the accesses of its block. */
  readonly order: number;
}

/** The accesses that one instruction does. */
export interface Bundle {
  /** In the order of their bytes in the instruction's registers, which they fill unless there is just one. */
  readonly members: readonly Member[];
  readonly bytes: number;
  /** The member in whose place it stands. */
  readonly anchor: Member;
  /** For a paired LDS access, the distance in memory from the first half to the second; else 0. */
  readonly stride: number;
  readonly isScalar: boolean;
}

/** The most accesses that wait for neighbours at one address, and the most such addresses. */
const longestRun = 32, mostRuns = 8;

/** Whether adding the constant to an i32 cannot wrap it. */
function staysInWord(s: Selector, sum: Inst): boolean {
  return sum.op === Op.or || (sum.b.imm > 0 && (~s.known.zeros(sum.a) >>> 0) + sum.b.imm < 2 ** 32);
}

function takeApart(s: Selector, access: Inst, order: number): Member {
  let base: Inst | null = access.b, index: Inst | null = null, shift = 0, offset = access.imm;
  const addend = addendOf(s, base),
    isScaled = (x: Inst): boolean => s.is(x, Op.shl) && x.b.isConstant && x.b.imm >>> 0 < 6;
  if (addend !== 0) base = base.a, offset += addend;
  if (base.isConstant && base.type === Type.i32) offset += base.imm, base = null;
  else if (isScaled(base)) index = base, base = null;
  else if (s.is(base, Op.add)) index = base.b, base = base.a;
  if (index !== null) {
    if (isScaled(index)) shift = index.b.imm, index = index.a;
    const widened = s.is(index, Op.zext) && index.a.type === Type.i32, term: Inst = widened ? index.a : index;
    const step = addendOf(s, term), moves = step !== 0 && (!widened || staysInWord(s, term));
    index = moves ? term.a : term;
    if (moves) offset += step << shift;
  }
  return { access, bytes: accessBytes(access), base, index, shift, offset, order };
}

const areNeighbours = (x: Member, y: Member): boolean =>
  x.base === y.base && x.index === y.index && x.shift === y.shift && spaceOf(x.access.aux) === spaceOf(y.access.aux);

const overlap = (x: Member, y: Member): boolean => x.offset < y.offset + y.bytes && y.offset < x.offset + x.bytes;

/** The alignment of an access, which the known bits of its address may raise. */
function alignment(s: Selector, { b: address, imm, aux }: Inst): number {
  const ones = s.known.ones(address), open = ~(s.known.zeros(address) | ones) | ones + imm | 16;
  return Math.max(alignmentOf(aux), open & -open);
}

/** Whether a load is for the scalar unit. */
export function isScalarLoad(s: Selector, access: Inst): boolean {
  return access.op === Op.load && s.interference.suitsScalarCache(access) &&
    s.uniformity.isUniformAt(access.b, access.block!);
}

function bundle(members: readonly Member[], stride: number, isScalar: boolean): Bundle {
  const sinks = members[0].access.op === Op.store;
  let anchor = members[0], bytes = 0;
  for (const member of members) {
    bytes += member.bytes;
    if (member.order > anchor.order === sinks) anchor = member;
  }
  return { members, bytes, anchor, stride, isScalar };
}

/** The widest bundle that starts at a member of a sorted run. */
function widest(s: Selector, run: readonly Member[], from: number): Bundle {
  const { access, offset } = run[from], isScalar = isScalarLoad(s, access), aligned = alignment(s, access);
  const limit = aligned < 4 ? 0 : isScalar ? 64 : spaceOf(access.aux) === Space.shared ? aligned : 16;
  let end = from + 1;
  for (let next = from, bytes = 0; next < run.length && run[next].offset === offset + bytes; next++) {
    if (bytes % Math.min(run[next].bytes, 4) !== 0 || (bytes += run[next].bytes) > limit) break;
    if (bytes % 4 === 0 && (!isScalar || (bytes & bytes - 1) === 0)) end = next + 1;
  }
  // LDS is slow at a qword that is not aligned to its size, and not at two dwords.
  const inHalves = spaceOf(access.aux) === Space.shared && run[from].bytes === 8 && aligned === 4;
  return bundle(run.slice(from, end), inHalves ? 4 : 0, isScalar);
}

/** Whether two bundles in shared memory, in order, can be the halves of one access. */
function makePair(s: Selector, first: Bundle, second: Bundle): boolean {
  const { bytes } = first, units = (second.members[0].offset - first.members[0].offset) / bytes;
  if (first.stride !== 0 || second.stride !== 0 || bytes !== second.bytes || (bytes !== 4 && bytes !== 8)) return false;
  if (alignment(s, first.members[0].access) < bytes || !Number.isInteger(units) || units <= 0) return false;
  return units < 256 || (units % 64 === 0 && units < 64 * 256);
}

function close(s: Selector, run: Member[], bundles: (Bundle | undefined)[]): void {
  if (run.length > 1) run.sort((x, y) => x.offset - y.offset);
  const pairs = spaceOf(run[0].access.aux) === Space.shared;
  let previous: Bundle | null = null;
  for (let next = 0; next < run.length;) {
    let made = widest(s, run, next);
    next += made.members.length;
    if (pairs && previous !== null && makePair(s, previous, made)) {
      const stride = made.members[0].offset - previous.members[0].offset;
      made = bundle([...previous.members, ...made.members], stride, false);
    }
    for (const { access } of made.members) bundles[access.id] = made;
    previous = made;
  }
}

/** Whether the accesses of a run may still be done together with later ones, once this one has come between. */
function survives(run: readonly Member[], member: Member): boolean {
  const { op, aux } = member.access, first = run[0];
  if (spaceOf(aux) !== spaceOf(first.access.aux)) return true;
  if (first.access.op === Op.load) return op === Op.load;
  return areNeighbours(first, member) && !run.some((store) => overlap(store, member));
}

/** Puts each load and store of a block in a bundle, by its id. Those that the entry serves have none. */
export function bundleAccesses(s: Selector, block: Block, bundles: (Bundle | undefined)[]): void {
  const runs: Member[][] = [];
  for (let inst = block.first, order = 0; inst !== null; inst = inst.next) {
    const { op } = inst, isTransfer = op.attribute === "access";
    if (!(op.reads || op.effect || op.terminator) || (isTransfer && s.entry.holds(inst))) continue;
    if (!isTransfer || isVolatile(inst.aux)) {
      while (runs.length > 0) close(s, runs.pop()!, bundles);
      if (isTransfer) close(s, [takeApart(s, inst, order++)], bundles);
      continue;
    }
    const member = takeApart(s, inst, order++), isCrowded = runs.length === mostRuns;
    let run: Member[] | undefined;
    for (let i = runs.length - 1; i >= 0; i--) {
      const each = runs[i];
      if (each.length === longestRun || (isCrowded && i === 0) || !survives(each, member)) {
        close(s, runs.splice(i, 1)[0], bundles);
      } else if (each[0].access.op === op && areNeighbours(each[0], member)) run = each;
    }
    if (run === undefined) runs.push([member]);
    else run.push(member);
  }
}
