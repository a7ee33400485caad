/**
 * Gives a generic access the space that its address comes from, and does the arithmetic on a shared or private one in
 * 32 bits. As in LLVM, adding an offset to a pointer is taken to stay within its object. A `buffer` argument is global.
 *
 *     %p = pack %s, 0x10000000
 *     %q = add %p, %offset                 →    %q = add %s, (trunc %offset)
 *     %v: i32 = load generic %q                 %v: i32 = load shared %q
 */
import { accessesTo, argumentOffset, copyAccess } from "../ir/accesses.ts";
import { depthFirst } from "../ir/analyses/depth_first.ts";
import { uses } from "../ir/analyses/uses.ts";
import { Builder } from "../ir/builder.ts";
import type { Fn } from "../ir/function.ts";
import type { Inst } from "../ir/instruction.ts";
import { Aperture, Space, spaceOf, withSpace } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { uint8Table } from "../ir/side_tables.ts";
import { Type } from "../ir/types.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalarValues } from "../pipeline/invariants/scalar.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** A set of the spaces that a value may point into. A null pointer has none, and a plain integer all. */
const inGlobal = 1, inShared = 2, inPrivate = 4, anywhere = 7;

const spaces = new Map<number, Space>([[inGlobal, Space.global], [inShared, Space.shared], [inPrivate, Space.private]]);

/** The pass `infer-spaces`. */
export const inferSpaces: Pass<"dominance" | "scalar-values", never, never> = definePass({
  name: "infer-spaces",
  summary: "Gives generic accesses the space that their address comes from.",
  requires: [dominance, scalarValues],
  run(fn) {
    const generic = accessesTo(fn, Space.generic);
    if (generic.length === 0) return;
    const sources = new Sources(fn), found = generic.map((access) => spaces.get(sources.of(access.b)));
    const b = new Builder(fn), narrow = found.some((space) => space !== undefined && space !== Space.global);
    const low = narrow ? lowWords(b, sources) : [];
    generic.forEach((access, i) => {
      const space = found[i];
      if (space === undefined) return;
      b.before(access);
      const address = space === Space.global ? access.b : low[access.b.id] ?? b.low(access.b);
      fn.replace(access, copyAccess(b, access, access.a, address, access.imm, withSpace(access.aux, space)));
    });
  },
});

function byHighWord(word: number): number {
  return word === Aperture.shared ? inShared : word === Aperture.private ? inPrivate : anywhere;
}

/** The operand of an add that is the pointer: the first, unless the builder has moved a constant one to the right. */
function baseOf(sum: Inst): Inst {
  return sum.b.isConstant && byHighWord(sum.b.aux) !== anywhere ? sum.b : sum.a;
}

/** Whether it clears some bits of an i64's low word only, as rounding a pointer down does. */
function isAligning(inst: Inst): boolean {
  return inst.op === Op.and && inst.b.isConstant && inst.b.aux === -1;
}

/** Where each i64 may point, solved optimistically through loops. */
class Sources {
  private readonly sets: Uint8Array;
  private readonly buffers: ReadonlySet<number>;

  constructor(fn: Fn) {
    this.sets = uint8Table(fn.idLimit);
    this.buffers = new Set(fn.kernel?.arguments.filter(({ holds }) => holds === "buffer").map(({ offset }) => offset));
    const { start, users } = uses(fn), work: Inst[] = [];
    const widen = (inst: Inst, set: number): void => {
      if (inst.type !== Type.i64 || (set & ~this.sets[inst.id]) === 0) return;
      this.sets[inst.id] |= set;
      work.push(inst);
    };
    fn.forEach((inst) => widen(inst, inst.type === Type.i64 ? this.derive(inst) : 0));
    const spread = (): void => {
      while (work.length > 0) {
        const value = work.pop()!;
        for (let i = start[value.id]; i < start[value.id + 1]; i++) {
          widen(users[i], users[i].op === Op.phi ? this.sets[value.id] : this.derive(users[i]));
        }
      }
    };
    spread();
    // A sum that starts from nothing but zero is a plain integer, to which a pointer may have been added.
    for (const sum of fn.find(Op.add)) if (this.sets[sum.id] === 0) widen(sum, anywhere);
    spread();
  }

  of(value: Inst): number {
    if (value.isConstant) return value.isZero ? 0 : byHighWord(value.aux);
    return value.op === Op.undef ? 0 : value.op.floating ? anywhere : this.sets[value.id] ?? anywhere;
  }

  private derive(inst: Inst): number {
    const { op } = inst;
    if (op === Op.data || op === Op.arguments) return inGlobal;
    if (op === Op.pack) return inst.b.isConstant ? byHighWord(inst.b.imm) : anywhere;
    if (op === Op.select) return this.of(inst.b) | this.of(inst.c);
    if (op === Op.phi) return inst.list!.reduce((set, operand) => set | this.of(operand.current), 0);
    if (isAligning(inst)) return this.of(inst.a);
    // The distance between two pointers leads from one's object to the other's.
    if (op === Op.add) return inst.b.op === Op.sub && !inst.b.a.isZero ? anywhere : this.of(baseOf(inst));
    const isBuffer = op === Op.load && spaceOf(inst.aux) === Space.constant && this.buffers.has(argumentOffset(inst));
    return isBuffer ? inGlobal : anywhere;
  }
}

/** By value id, the low word of each shared or private pointer, computed without its high one. */
function lowWords(b: Builder, sources: Sources): Inst[] {
  const { fn } = b, lows = new Array<Inst>(fn.idLimit), phis: Inst[] = [];
  const low = (value: Inst): Inst => lows[value.id] ?? b.low(value);
  for (const block of depthFirst(fn).reversePostorder) {
    for (let inst = block.first; inst !== null; inst = inst.next) {
      if (inst.type !== Type.i64 || (sources.of(inst) !== inShared && sources.of(inst) !== inPrivate)) continue;
      b.before(inst);
      if (inst.op === Op.add || inst.op === Op.and) lows[inst.id] = b.binary(inst.op, low(inst.a), low(inst.b));
      else if (inst.op === Op.select) lows[inst.id] = b.select(inst.a, low(inst.b), low(inst.c));
      else if (inst.op === Op.phi) {
        lows[inst.id] = b.phi(block, Type.i32);
        phis.push(inst);
      }
    }
  }
  for (const phi of phis) {
    b.origin = phi.origin;
    phi.block!.predecessors.forEach((from, i) => {
      b.atEnd(from);
      lows[phi.id].setOperand(i, low(phi.operand(i)));
    });
  }
  return lows;
}
