/** Rewrites a function's IR until every instruction is one that selection has a rule for. */
import { isAccess } from "../../../ir/accesses.ts";
import { LiveValues } from "../../../ir/analyses/live_values.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { byOp, Op, ops } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Unguarder } from "../../../ir/unguard.ts";
import type { Program } from "../mir/program.ts";
import { remakeAddresses } from "./addresses.ts";
import { placeArguments } from "./arguments.ts";
import { expandAtomic } from "./atomics.ts";
import { placeAttributes } from "./attributes.ts";
import { confineCalls } from "./descriptors.ts";
import { Divider } from "./division.ts";
import { type Expansion, floatExpansions } from "./floats.ts";
import { gatherResults } from "./results.ts";
import { confineShuffles } from "./shuffles.ts";
import { placeThreads } from "./threads.ts";

const wideExtremum = (signed: boolean, least: boolean): Expansion => (b, { type, a: x, b: y }) =>
  type !== Type.i64 ? null : b.select(signed ? b.slt(x, y) : b.ult(x, y), least ? x : y, least ? y : x);

const expansions = byOp<Expansion>({
  ...floatExpansions,
  umin: wideExtremum(false, true),
  umax: wideExtremum(false, false),
  smin: wideExtremum(true, true),
  smax: wideExtremum(true, false),
});
const expanded = ops.filter(({ id }) => expansions[id] !== undefined);
const divisions = [Op.udiv, Op.sdiv, Op.urem, Op.srem];

function removeGuards(b: Builder): void {
  const { fn } = b, guarded: Inst[] = [];
  // A host goes on after a trap.
  for (const trap of fn.find(Op.trap)) fn.remove(trap);
  if (fn.find(Op.load, Op.store, Op.atomic, Op.atomic2).every(({ a }) => a.isAllOnes)) return;
  fn.forEach((inst) => isAccess(inst) && guarded.push(inst));
  const unguarder = new Unguarder(b);
  for (const inst of guarded) if (inst.block !== null && !inst.a.isAllOnes) unguarder.unguard(inst);
}

function expandArithmetic(b: Builder, major: number): void {
  const { fn } = b, found = fn.find(...expanded);
  if (fn.find(...divisions).length > 0) {
    const divider = new Divider(b);
    fn.forEach((inst) => {
      if (!divisions.includes(inst.op)) return;
      b.before(inst);
      fn.replace(inst, divider.expand(inst));
    });
  }
  for (const inst of found) {
    const value = expansions[inst.op.id]!(b.before(inst), inst, major);
    if (value !== null) fn.replace(inst, value);
  }
}

/** Prepares a function for the program that it is to become, and settles a kernel's launch interface. It stays structured. */
export function prepare(fn: Fn, program: Program): void {
  const { target: { major }, waveSize, convention } = program, b = new Builder(fn), { version } = fn;
  placeAttributes(b, major);
  confineCalls(b);
  removeGuards(b);
  for (const atomic of fn.find(Op.atomic, Op.atomic2)) expandAtomic(b, atomic);
  remakeAddresses(b);
  if (major >= 10 && waveSize === 64) confineShuffles(b);
  if (convention === "kernel") placeThreads(fn);
  else gatherResults(b);
  expandArithmetic(b, major);
  const hasLeftovers = fn.version !== version;
  if (convention === "kernel") {
    const { arguments: fields, argumentBytes } = placeArguments(fn);
    program.kernel = { ...fn.kernel!, arguments: fields, argumentBytes, padding: 1 };
  }
  if (hasLeftovers) LiveValues.sweep(fn);
}
