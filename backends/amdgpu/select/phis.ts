/** Phis, and the values that outlive a loop which lanes leave at different times. */
import type { Block } from "../../../ir/block.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { uint8Table } from "../../../ir/side_tables.ts";
import { bitWidth, lowMask, Type } from "../../../ir/types.ts";
import { EXEC_LO, isInlineInteger, NONE } from "../../../isa/amd/operand.ts";
import { Kind, type MachineBlock, type MachineInst } from "../mir/instruction.ts";
import { File, isVirtual, part, registerOf } from "../mir/operand.ts";
import { activeLanes, intersection, maskOfScc, setScc, union } from "./booleans.ts";
import { ZERO } from "./builder.ts";
import { isScalarLoad } from "./bundles.ts";
import { Fact, type Selector } from "./selector.ts";

/** Whether a uniform value comes from the vector unit, even if its operands are scalars. */
function isMadeInVectors(s: Selector, inst: Inst): boolean {
  const { op } = inst;
  if (op === Op.load) return !s.entry.holds(inst) && !isScalarLoad(s, inst);
  return op.attribute === "flush" || op === Op.unordered || op === Op.ftos || op === Op.ftou;
}

/** By id, 1 for the uniform values that will be in vector registers all the same. A phi of them had better be there too. */
function predictVectors(s: Selector): Uint8Array {
  const { fn, uniformity, uses: { start, users } } = s, marks = uint8Table(fn.idLimit), work: Inst[] = [];
  const mark = (inst: Inst): void => {
    if (marks[inst.id] === 1 || !uniformity.isUniform(inst)) return;
    marks[inst.id] = 1;
    work.push(inst);
  };
  fn.forEach((inst) => isMadeInVectors(s, inst) && mark(inst));
  for (let value = work.pop(); value !== undefined; value = work.pop()) {
    for (let i = start[value.id]; i < start[value.id + 1]; i++) {
      if (users[i].op.pure || users[i].op === Op.phi) mark(users[i]);
    }
  }
  return marks;
}

/** Makes a phi with no sources yet. */
export function addPhi(s: Selector, block: MachineBlock, file: File, dwords: number): MachineInst {
  const phi = s.program.pseudo(Kind.phi, NONE, [], s.origin);
  s.defineResult(phi, file, dwords);
  block.phis.push(phi);
  return phi;
}

/** Gives a function's phis their registers and their sources. Masks at a divergent join are left to the caller. */
export class Phis {
  private readonly s: Selector;
  /** By the IR phi's id. */
  private readonly made: (MachineInst | undefined)[];
  private predicted: Uint8Array | undefined;

  constructor(selector: Selector) {
    this.s = selector;
    this.made = new Array(selector.fn.idLimit);
  }

  /**
   * Adds to each phi of `to` its source for the edge from the block being selected.
   *
   * @param divergent Whether `to` is the join of a divergent `if`.
   */
  feed(to: Block, machineBlock: MachineBlock, divergent: boolean): void {
    if (to.predecessors.length === 1) return;
    const { s } = this, index = to.predecessors.indexOf(s.block!);
    for (let phi = to.first!; phi.op === Op.phi; phi = phi.next!) {
      if (divergent && phi.type === Type.i1) continue;
      const made = this.made[phi.id] ??= this.make(phi, machineBlock, divergent);
      s.addSource(made, this.sourceOf(phi, phi.operand(index), made));
    }
  }

  private make(phi: Inst, block: MachineBlock, divergent: boolean): MachineInst {
    const { s } = this, { type } = phi;
    const isScalar = !divergent && s.uniformity.isUniform(phi) && !(this.predicted ??= predictVectors(s))[phi.id];
    if (type === Type.i1) {
      const made = addPhi(s, block, File.scalar, s.program.maskDwords);
      s.defineMask(phi, made.dst, isScalar, false);
      return made;
    }
    const isWide = type === Type.f64 || (type === Type.i64 && s.known.highZeros(phi) !== -1);
    const made = addPhi(s, block, isScalar ? File.scalar : File.vector, isWide ? 2 : 1);
    if (bitWidth(type) === 64) s.defineWide(phi, part(made.dst, 0), isWide ? part(made.dst, 1) : ZERO);
    else s.define(phi, made.dst);
    return made;
  }

  private sourceOf(phi: Inst, value: Inst, made: MachineInst): number {
    const { s } = this, file = s.isVector(made.dst) ? File.vector : File.scalar;
    // Known bits take an undefined value for zero, and code may count on them.
    if (value.op === Op.undef) return this.hasKnownZeros(phi) ? ZERO : NONE;
    if (phi.type === Type.i1) {
      return s.has(phi, Fact.whole) && !s.has(value, Fact.whole) ? maskOfScc(s, setScc(s, value)) : s.low(value);
    }
    const low = file === File.scalar ? s.toScalar(s.low(value)) : s.low(value);
    if (made.dstDwords === 1) return low;
    const high = file === File.scalar ? s.toScalar(s.high(value)) : s.high(value);
    const isInline = isInlineInteger(low) && isInlineInteger(high) && s.bitsOf(high) === s.bitsOf(low) >> 31;
    return isInline ? low : s.registerPair(file, low, high);
  }

  private hasKnownZeros(phi: Inst): boolean {
    const { known } = this.s, { type } = phi;
    return (known.zeros(phi) & lowMask(type)) !== 0 || (bitWidth(type) === 64 && known.highZeros(phi) !== 0);
  }
}

/** Defines a phi that has one operand. */
export function forwardPhi(s: Selector, phi: Inst): void {
  const value = phi.operand(0);
  if (phi.type === Type.i1) s.defineMask(phi, s.low(value), s.has(value, Fact.whole), false);
  else if (bitWidth(phi.type) === 64) s.defineWide(phi, s.low(value), s.high(value));
  else s.define(phi, s.low(value));
}

/**
 * At the end of a divergent loop, gives a value that is used after it a place where each lane keeps what it last
 * computed. A vector register does that by itself.
 *
 * @param firstRegister The first virtual register that was made for the loop.
 */
export function keepForEachLane(s: Selector, value: Inst, header: MachineBlock, firstRegister: number): void {
  const varies = (word: number): boolean => isVirtual(word) && registerOf(word) >= firstRegister;
  const kept = (word: number): number => varies(word) ? s.toVector(word) : word;
  if (bitWidth(value.type) === 64) return s.defineWide(value, kept(s.low(value)), kept(s.high(value)));
  if (value.type !== Type.i1) return s.define(value, kept(s.low(value)));
  if (!varies(s.low(value))) return;
  const earlier = addPhi(s, header, File.scalar, s.program.maskDwords);
  const merged = union(s, intersection(s, earlier.dst, EXEC_LO, true), activeLanes(s, value));
  earlier.sources = [NONE, merged];
  s.defineMask(value, merged, false, false);
}
