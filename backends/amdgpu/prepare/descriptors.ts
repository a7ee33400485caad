/** AMD's own instructions have no guard, and take their descriptors in scalar registers. Branches and loops see to both. */
import { uniformity } from "../../../ir/analyses/uniformity.ts";
import type { Builder } from "../../../ir/builder.ts";
import { buildIf, buildLoop } from "../../../ir/control.ts";
import { type AmdCall, amdCallOf, amdCallsIn, callAmd, replaceCall } from "../../../ir/graphics/amd/calls.ts";
import { amdNames } from "../../../ir/graphics/amd/ops.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";

/** The operands that must be the same in every lane. */
function scalarOperands({ name, descriptor, sampler, address }: AmdCall): Inst[] {
  const hasScalarAddress = /^(t?buffer|v_interp|lds_param)/.test(name);
  return [...descriptor, ...sampler, ...hasScalarAddress ? address.slice(-1) : []];
}

/** Does an instruction once for each value that its scalar operands have, in the lanes that have it. */
function inTurns(b: Builder, call: AmdCall, varying: readonly Inst[]): readonly Inst[] {
  const position = b.position!;
  let firsts: Inst[] = [], again = position;
  buildLoop(b, () => {
    firsts = varying.map((word) => b.create(Op.first, Type.i32, word));
    return again = b.create(
      Op.not,
      Type.i1,
      varying.map((word, k) => b.eq(word, firsts[k])).reduce((x, y) => b.and(x, y)),
    );
  });
  const chosen = (words: readonly Inst[]): Inst[] => words.map((word) => firsts[varying.indexOf(word)] ?? word);
  const own = { descriptor: chosen(call.descriptor), sampler: chosen(call.sampler), address: chosen(call.address) };
  const nothing = new Array(call.results).fill(b.fn.undef(Type.i32));
  const results = buildIf(b.before(again), again.a, () => callAmd(b, { ...call, ...own }), nothing);
  b.before(position);
  return results;
}

/** The exports that follow one another for the same lanes. */
function exportsFrom(first: Inst, lanes: Inst): Inst[] {
  const run = [first];
  for (let next = first.next!; next.op === Op.amdWrite && amdNames[next.imm] === "exp"; next = next.next!) {
    if (amdCallOf(next).address[0] !== lanes) break;
    run.push(next);
  }
  return run;
}

/** Puts each guarded instruction in a branch, and each whose descriptor differs between lanes in a loop. */
export function confineCalls(b: Builder): void {
  const { fn } = b, calls = amdCallsIn(fn);
  if (calls.length === 0) return;
  const facts = uniformity(fn);
  const varies = calls.map((inst) =>
    scalarOperands(amdCallOf(inst)).map((word) => !facts.isUniformAt(word, inst.block!))
  );
  calls.forEach((inst, k) => {
    if (inst.block === null) return;
    const call = amdCallOf(inst), guard = inst.op.guarded ? inst.a : fn.true, [lanes] = call.address;
    const varying = [...new Set(scalarOperands(call).filter((_, place) => varies[k][place]))];
    b.before(inst);
    if (call.name === "exp" && lanes !== undefined) {
      // This is never constant or uniform, so the wave enters the branch even with no lane.
      const run = exportsFrom(inst, lanes), kept = b.create(Op.and, Type.i1, b.nullary(Op.amdLanes, 1), lanes);
      buildIf(b, kept, () => run.flatMap((each) => callAmd(b, { ...amdCallOf(each), address: [] })), []);
      for (const each of run) fn.remove(each);
    } else if (!guard.isAllOnes || varying.length > 0) {
      const perform = (): readonly Inst[] => varying.length > 0 ? inTurns(b, call, varying) : callAmd(b, call);
      replaceCall(fn, inst, buildIf(b, guard, perform, new Array(call.results).fill(b.i32(0))));
    }
  });
}
