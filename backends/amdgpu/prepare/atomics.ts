/** Leaves only the atomics that the hardware has, with the IR's result. The others become compare-exchange loops. */
import { accessBytes } from "../../../ir/accesses.ts";
import { Update, type UpdateInfo, updateOf } from "../../../ir/atomics.ts";
import type { Builder } from "../../../ir/builder.ts";
import { buildLoop } from "../../../ir/control.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Space, spaceOf } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";

/** The part of its mnemonic that names each update of global memory. The float ones flush denormals on some targets. */
export const globalUpdates: ReadonlyMap<UpdateInfo, string> = new Map([
  [Update.exchange, "swap"],
  [Update.compareExchange, "cmpswap"],
  ...(["add", "sub", "and", "or", "xor", "umin", "umax", "smin", "smax", "inc", "dec"] as const)
    .map((name) => [Update[name], name] as const),
]);

type Spelling = readonly [name: string, kind: string];

/** The same for shared memory, with the letter of its type. */
export const sharedUpdates: ReadonlyMap<UpdateInfo, Spelling> = new Map<UpdateInfo, Spelling>([
  [Update.exchange, ["wrxchg", "b"]],
  [Update.compareExchange, ["cmpstore", "b"]],
  [Update.maskOr, ["mskor", "b"]],
  [Update.umin, ["min", "u"]],
  [Update.umax, ["max", "u"]],
  [Update.smin, ["min", "i"]],
  [Update.smax, ["max", "i"]],
  [Update.fadd, ["add", "f"]],
  ...(["add", "sub", "rsub", "inc", "dec"] as const).map((name) => [Update[name], [name, "u"]] as const),
  ...(["and", "or", "xor"] as const).map((name) => [Update[name], [name, "b"]] as const),
]);

function isNative({ aux, type }: Inst): boolean {
  const update = updateOf(aux), space = spaceOf(aux);
  if (space === Space.shared) return sharedUpdates.has(update) && !(update.float && type === Type.f64);
  return space !== Space.private && globalUpdates.has(update);
}

/** Replaces an unguarded atomic, if the hardware lacks it. */
export function expandAtomic(b: Builder, atomic: Inst): void {
  if (isNative(atomic)) return;
  const { type, b: address, imm: offset, c, aux } = atomic, d = atomic.op === Op.atomic2 ? atomic.d : c;
  const space = spaceOf(aux), bits = intType(bitWidth(type)), always = b.before(atomic).fn.true;
  const changed = (old: Inst): Inst => b.bitcast(updateOf(aux).apply<Inst>(b, b.bitcast(old, type), c, d), bits);
  // A stale first value costs only one more turn of the loop.
  const plain = access(space, accessBytes(atomic));
  let seen = b.load(bits, always, address, offset, plain);
  if (space === Space.private) b.store(always, address, offset, changed(seen), plain);
  else {
    buildLoop(b, (header) => {
      const old = b.phi(header, bits, [seen]);
      seen = b.atomic(Update.compareExchange, space, always, address, offset, changed(old), old);
      old.setOperand(1, seen);
      return b.ne(seen, old);
    });
  }
  b.fn.replace(atomic, b.bitcast(seen, type));
}
