/**
 * The atomic updates. Each is written once, over an algebra: the interpreter runs it on numbers, and a lowering runs it
 * on a builder to fill a compare-exchange loop.
 */
import { updateIdOf } from "./memory.ts";
import type { OpInfo } from "./op_info.ts";
import { Op } from "./ops.ts";
import { packedExtreme } from "./packed_extreme.ts";
import { packedSum } from "./packed_sum.ts";

/** Ops on some representation `V` of values. `Builder` is one. A number is a constant of `a`'s type. */
export interface Algebra<V> {
  binary(op: OpInfo, a: V, b: V | number): V;
  select(condition: V, a: V, b: V | number): V;
}

/** The new contents of memory, from the old ones and the instruction's operands `c` and `d`. */
export type Apply = <V>(algebra: Algebra<V>, old: V, c: V, d: V) => V;

/** One way to update memory atomically. */
export interface UpdateInfo {
  readonly id: number;
  readonly name: string;
  /** `Op.atomic`, or `Op.atomic2` if it takes two values. */
  readonly op: OpInfo;
  /** Whether it works on floats rather than integers. */
  readonly float: boolean;
  /** Whether it works on the two halves of an i32, and on no other type. */
  readonly packed: boolean;
  readonly apply: Apply;
}

type Row = Omit<UpdateInfo, "id" | "name">;

const one = (apply: Apply, float = false): Row => ({ op: Op.atomic, float, packed: false, apply });
const two = (apply: Apply, float = false): Row => ({ op: Op.atomic2, float, packed: false, apply });
const by = (op: OpInfo, float = false): Row => one((m, old, c) => m.binary(op, old, c), float);
const halves = (fraction: number): Row => ({ ...one((m, old, c) => packedSum(m, fraction, old, c)), packed: true });

const rows = {
  exchange: one((_m, _old, c) => c),
  add: by(Op.add),
  sub: by(Op.sub),
  and: by(Op.and),
  or: by(Op.or),
  xor: by(Op.xor),
  umin: by(Op.umin),
  umax: by(Op.umax),
  smin: by(Op.smin),
  smax: by(Op.smax),
  fadd: by(Op.fadd, true),
  fmin: by(Op.fmin, true),
  fmax: by(Op.fmax, true),
  /** `c - old`. */
  rsub: one((m, old, c) => m.binary(Op.sub, c, old)),
  /** `old - c`, stopping at zero. */
  subClamp: one((m, old, c) => m.select(m.binary(Op.ule, c, old), m.binary(Op.sub, old, c), 0)),
  /** Counts up to `c`, then starts again at zero. */
  inc: one((m, old, c) => m.select(m.binary(Op.ult, old, c), m.binary(Op.add, old, 1), 0)),
  /** Counts down to zero, then starts again at `c`. */
  dec: one((m, old, c) => m.binary(Op.umin, m.binary(Op.sub, old, 1), c)),
  /** Stores `c` if the old bits are `d`. */
  compareExchange: two((m, old, c, d) => m.select(m.binary(Op.eq, old, d), c, old)),
  /** Stores `c` if the old float equals `d`. */
  fcompareExchange: two((m, old, c, d) => m.select(m.binary(Op.feq, old, d), c, old), true),
  /** Clears the bits of `c`, then sets those of `d`. */
  maskOr: two((m, old, c, d) => m.binary(Op.or, m.binary(Op.and, old, m.binary(Op.xor, c, -1)), d)),
  /** Subtracts `c` if that does not borrow, else adds `d`. */
  wrap: two((m, old, c, d) => m.select(m.binary(Op.ule, c, old), m.binary(Op.sub, old, c), m.binary(Op.add, old, d))),
  /** Adds two f16 values to two others, keeping denormals. */
  faddHalves: halves(10),
  /** The same for bfloat16. */
  faddBfloats: halves(7),
  /** `fmin` and `fmax` on each of two f16 values. */
  fminHalves: { ...one((m, old, c) => packedExtreme(m, true, old, c)), packed: true },
  fmaxHalves: { ...one((m, old, c) => packedExtreme(m, false, old, c)), packed: true },
} satisfies Record<string, Row>;

/** Every update, indexed by its `id`. */
export const updates: readonly UpdateInfo[] = Object.entries(rows).map(([name, row], id) => ({ id, name, ...row }));

/** Every update, by name. */
export const Update: { readonly [Name in keyof typeof rows]: UpdateInfo } = Object.freeze(
  Object.fromEntries(updates.map((update) => [update.name, update])) as Record<keyof typeof rows, UpdateInfo>,
);

/** The update in an atomic instruction's `aux`. */
export function updateOf(aux: number): UpdateInfo {
  return updates[updateIdOf(aux)];
}
