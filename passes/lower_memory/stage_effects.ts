/** The guarded ops that are not accesses: a stage's outputs and discards, and writes to images. */
import { Update } from "../../ir/atomics.ts";
import type { Builder } from "../../ir/builder.ts";
import { buildIf, buildLoop } from "../../ir/control.ts";
import { createImageInst, imageAccessOf, imageUpdateOf, updateImage } from "../../ir/graphics/images.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { integerUpdates } from "../../pipeline/invariants/plain_memory.ts";

const { i32, f32 } = Type;

/** A helper's atomic does nothing and gives any value, so a loop round one might never end. It is given zero. */
function keepHelpersOut(b: Builder): void {
  for (const inst of b.fn.find(Op.atomic, Op.atomic2, Op.imageAtomic)) {
    if (inst.op !== Op.imageAtomic && spaceOf(inst.aux) === Space.private) continue;
    inst.setOperand(0, b.before(inst).and(inst.a, b.not(b.nullary(Op.isHelper))));
  }
}

/** An update that hosts lack, as a loop round a compare-exchange. */
function retry(b: Builder, atomic: Inst): Inst {
  const { apply, float } = imageUpdateOf(atomic), access = imageAccessOf(atomic), type = float ? f32 : i32;
  const operand = b.bitcast(access.texel![0], type), second = b.bitcast(access.expected ?? operand, type);
  let seen = b.i32(0);
  buildLoop(b, (header) => {
    const old = b.phi(header, i32, [seen]),
      texel = [b.bitcast(apply<Inst>(b, b.bitcast(old, type), operand, second), i32)];
    seen = updateImage(b, b.fn.true, Update.compareExchange, { ...access, texel, expected: old });
    old.setOperand(1, seen);
    return b.ne(seen, old);
  });
  return seen;
}

const needsLoop = (inst: Inst): boolean => inst.op === Op.imageAtomic && !integerUpdates.includes(imageUpdateOf(inst));

function unguarded(b: Builder, inst: Inst): Inst {
  const { op, type, imm, aux } = inst, list = [b.fn.true];
  b.origin = inst.origin;
  if (needsLoop(inst)) return retry(b, inst);
  for (let i = 1; i < inst.operandCount; i++) list.push(inst.operand(i));
  return op.variadic
    ? createImageInst(b, op, type, list, imm, aux)
    : b.create(op, type, list[0], list[1], null, null, imm);
}

/** Turns their guards into branches. Neighbours that have one guard and no result share an `if`. */
export function lowerStageEffects(b: Builder): void {
  const { fn } = b, found: Inst[] = [], isFragment = fn.kernel!.stage?.kind === "fragment";
  const isOwn = ({ op }: Inst): boolean => op.guarded && (op.needs !== null || (op === Op.demote && isFragment));
  if (isFragment) keepHelpersOut(b);
  fn.forEach((inst) => isOwn(inst) && (!inst.a.isAllOnes || needsLoop(inst)) && found.push(inst));
  for (const first of found) {
    if (first.block === null) continue;
    if (first.type !== Type.void) {
      fn.replace(first, buildIf(b.before(first), first.a, () => [unguarded(b, first)], [b.i32(0)])[0]);
      continue;
    }
    const run = [first];
    for (let next = first.next!; next.op.pure || (isOwn(next) && next.type === Type.void && next.a === first.a);) {
      if (!next.op.pure) run.push(next);
      next = next.next!;
    }
    buildIf(b.before(run.at(-1)!), first.a, () => run.flatMap((inst) => (unguarded(b, inst), [])), []);
    for (const inst of run) fn.remove(inst);
  }
}
