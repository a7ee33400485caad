/** Passes with a bug planted in each, of ten different kinds and then a crash. Each has its place in the pipeline. */
import {
  access,
  alignmentOf,
  Builder,
  definePass,
  dominance,
  effectsPreserved,
  type Fn,
  type Inst,
  Op,
  scalar,
  Space,
  spaceOf,
  structured,
  Type,
  uniqueBallots,
} from "../../mod.ts";

function inOrder(fn: Fn, ...ops: Inst["op"][]) {
  const found: Inst[] = [];
  fn.forEach((inst) => ops.includes(inst.op) && found.push(inst));
  return found;
}

const requires = [dominance, scalar];

/** Merges equal values without asking whether one dominates the other. */
export const blindCse = definePass({
  name: "blind-cse",
  after: "cse#1",
  requires,
  run(fn) {
    const seen = new Map<string, Inst>();
    fn.forEach((inst) => {
      if (!inst.op.pure || inst.operandCount !== 2) return;
      const key = `${inst.op.name} ${inst.a.id} ${inst.b.id}`;
      if (seen.has(key)) fn.replace(inst, seen.get(key)!);
      else seen.set(key, inst);
    });
  },
});

/** Takes an atomic whose result is unused for dead. */
export const eagerDce = definePass({
  name: "eager-dce",
  after: "dce#2",
  requires,
  promises: [effectsPreserved],
  run(fn) {
    const used = new Set<number>();
    fn.forEach((inst) => {
      for (let i = 0; i < inst.operandCount; i++) used.add(inst.operand(i).id);
    });
    for (const inst of fn.find(Op.atomic)) if (!used.has(inst.id)) fn.remove(inst);
  },
});

/** Drops a widening, and with it the type. */
export const dropZext = definePass({
  name: "drop-zext",
  after: "fold#1",
  requires,
  run: (fn) => fn.find(Op.zext).forEach((inst) => fn.replace(inst, inst.a)),
});

/** Gives each edge into the last block a return of its own, in code that was structured. */
export const copyReturns = definePass({
  name: "copy-returns",
  after: "structurize",
  requires: [...requires, structured],
  run(fn) {
    const exit = fn.find(Op.return)[0].block!;
    if (exit.first !== exit.last) return;
    for (const from of exit.predecessors.slice(1)) {
      const own = fn.addBlock();
      new Builder(fn).atEnd(own).return();
      fn.redirectEdge(from, exit, own);
    }
  },
});

/** Takes a ballot again for a use of it, after they were made unique. */
export const repeatBallots = definePass({
  name: "repeat-ballots",
  after: "ballot-cse",
  requires: [...requires, uniqueBallots],
  run(fn) {
    for (const inst of fn.find(Op.ballot)) new Builder(fn).before(inst).create(Op.ballot, inst.type, inst.a);
  },
});

/** Shifts in zeros where the sign belongs. */
export const unsignedShift = definePass({
  name: "unsigned-shift",
  after: "fold#2",
  requires,
  run: (fn) => fn.find(Op.ashr).forEach((inst) => fn.replace(inst, new Builder(fn).before(inst).lshr(inst.a, inst.b))),
});

/** Rounds a multiply-add twice. */
export const splitFma = definePass({
  name: "split-fma",
  before: "lower-floats",
  requires,
  run(fn) {
    for (const inst of fn.find(Op.fma)) {
      const b = new Builder(fn).before(inst);
      fn.replace(inst, b.binary(Op.fadd, b.binary(Op.fmul, inst.a, inst.b), inst.c));
    }
  },
});

/** Takes a lane's own vote for the wave's. */
export const localVotes = definePass({
  name: "local-votes",
  before: "unmask",
  requires,
  breaks: [uniqueBallots],
  run(fn) {
    for (const inst of fn.find(Op.ballot)) fn.replace(inst, new Builder(fn).before(inst).resize(inst.a, inst.type));
  },
});

/** Forwards a store to the next load of shared memory, whatever their addresses. */
export const forwardStores = definePass({
  name: "forward-stores",
  after: "merge-blocks#2",
  requires,
  run(fn) {
    let last: Inst | undefined;
    for (const inst of inOrder(fn, Op.load, Op.store).filter(({ aux }) => spaceOf(aux) === Space.shared)) {
      if (inst.op === Op.store) last = inst;
      else if (last?.block === inst.block && last.c.type === inst.type) fn.replace(inst, last.c);
    }
  },
});

/** Moves a constant from an address into the offset, and keeps it in the address too. */
export const doubleOffsets = definePass({
  name: "double-offsets",
  before: "lower-memory",
  requires,
  run(fn) {
    for (const inst of fn.find(Op.load)) {
      if (spaceOf(inst.aux) !== Space.global || inst.imm === 0 || inst.type !== Type.i32) continue;
      const b = new Builder(fn).before(inst), aux = access(Space.global, alignmentOf(inst.aux));
      fn.replace(inst, b.load(inst.type, inst.a, b.add(inst.b, inst.imm), inst.imm, aux));
    }
  },
});

/** Forgets that an operand may be a constant, which is in no block. */
export const crashOnConstants = definePass({
  name: "crash-on-constants",
  after: "cse#1",
  requires,
  run: (fn) => void fn.find(Op.mul).map((inst) => inst.b.block!.id),
});
