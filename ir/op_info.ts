/** What the op table says about each op. */
import type { Evaluator } from "./evaluate/slots.ts";
import { Type } from "./types.ts";

/**
 * The type of an operand or result: a fixed one; the type variable `T` or `U`, the same wherever it stands;
 * `address`, the address type of the instruction's memory space; or `mask`, the ballot type of the wave.
 */
export type TypeRule = Type | "T" | "U" | "address" | "mask";

/** What an instruction's `imm` and `aux` hold. */
export type Attribute =
  /** Both are zero. */
  | "none"
  /** `imm` and `aux` are the low and high word of a constant. */
  | "bits"
  /** `imm` is a parameter's position. */
  | "position"
  /** `imm` is 0, 1 or 2, for x, y or z. */
  | "axis"
  /** `imm` is a member of `Flush` or-ed with one of `Round`. */
  | "flush"
  /** `imm` is a member of `Scope`. */
  | "scope"
  /** `imm` is a signed offset added to the address, and `aux` is an `access`. */
  | "access"
  /** The same, and the `access` names an atomic update. */
  | "atomic"
  /** `imm` is a size in bytes, and `aux` an alignment. */
  | "extent"
  /** `imm` is the callee's index in the module's functions. */
  | "callee"
  /** `imm` picks a word from each of the op's `choices`: the first's index, plus its length times the second's. */
  | "choice"
  /** `imm` is an index into a list of the kernel's resource plan. */
  | "index"
  /** `imm` names an image and a sampler, and `aux` the operands: see `graphics/images.ts`. */
  | "image";

/** A row of the op table as it is written. */
export interface OpRow {
  readonly summary: string;
  readonly result: TypeRule;
  readonly operands?: readonly TypeRule[];
  readonly T?: readonly Type[];
  readonly U?: readonly Type[];
  readonly relation?: (t: Type, u: Type) => boolean;
  readonly attribute?: Attribute;
  readonly evaluate?: Evaluator;
  readonly uniform?: "always" | "never" | "operands";
  readonly successors?: number;
  readonly choices?: readonly (readonly string[])[];
  readonly needs?: "stage" | "fragment" | "resources" | "amd";
  readonly traits?: readonly Trait[];
}

type Trait =
  | "commutative"
  | "approximate"
  | "rounds"
  | "floating"
  | "variadic"
  | "guarded"
  | "reads"
  | "writes"
  | "effect"
  | "convergent"
  | "changesLanes"
  | "general"
  | "unique"
  | "recomputable";

/** One op. Instructions point at these, so `inst.op === Op.add` and `inst.op.convergent` both cost one load. */
export class OpInfo {
  /** Dense, for tables indexed by op. Not stable between releases: stored forms use `name`. */
  readonly id: number;
  readonly name: string;
  /** The op's meaning in a sentence. */
  readonly summary: string;
  readonly result: TypeRule;
  readonly operands: readonly TypeRule[];
  /** The types that `T` may be. */
  readonly T: readonly Type[];
  /** The types that `U` may be. */
  readonly U: readonly Type[];
  /** A further condition on `T` and `U`. */
  readonly relation: ((t: Type, u: Type) => boolean) | null;
  readonly attribute: Attribute;
  /** For the attribute `choice`, one or two lists of words. */
  readonly choices: readonly (readonly string[])[];
  /** What its kernel must be or have: any stage, a fragment stage, a resource plan, or AMD's hardware. Null for most ops. */
  readonly needs: NonNullable<OpRow["needs"]> | null;
  /** Set when the result depends on the lane's own operands alone. */
  readonly evaluate: Evaluator | null;
  /** When the lanes that run it together all get one result: always, never, or if that is so of its operands. */
  readonly uniform: "always" | "never" | "operands";
  /** For a terminator, how many successors its block has, or infinity for any number; otherwise -1. */
  readonly successors: number;
  readonly terminator: boolean;
  readonly commutative: boolean;
  /** A host may give a result that is a few units in the last place off. */
  readonly approximate: boolean;
  /** It obeys the member of `Round` in its `imm`. */
  readonly rounds: boolean;
  /** It stands in no block and is available everywhere: constants, undefined values and parameters. */
  readonly floating: boolean;
  /** Its operands are in `list`, and the verifier has its own rule for them. */
  readonly variadic: boolean;
  /** Operand `a` is a guard. A lane whose guard is false does nothing, and its result is zero. */
  readonly guarded: boolean;
  readonly reads: boolean;
  readonly writes: boolean;
  /** It must run even if its result is unused. */
  readonly effect: boolean;
  /** It sees which lanes reach it together: it is never moved, merged or duplicated across a change in that set. */
  readonly convergent: boolean;
  /** Fewer lanes may be running after it than before. */
  readonly changesLanes: boolean;
  /** Its result depends only on its operands and the lane, so equal instructions give equal values. */
  readonly pure: boolean;
  /** It is one of LLVM's instructions, from `general/ops.ts`. */
  readonly general: boolean;
  /** A copy of it anywhere, with equal operands, gives an equal value. So is every pure op that stands in a block. */
  readonly recomputable: boolean;

  constructor(id: number, name: string, row: OpRow) {
    const has = (trait: Trait): boolean => row.traits?.includes(trait) ?? false;
    this.id = id;
    this.name = name;
    this.summary = row.summary;
    this.result = row.result;
    this.operands = row.operands ?? [];
    this.T = row.T ?? [Type.void];
    this.U = row.U ?? [Type.void];
    this.relation = row.relation ?? null;
    this.attribute = row.attribute ?? "none";
    this.choices = row.choices ?? [];
    this.needs = row.needs ?? null;
    this.evaluate = row.evaluate ?? null;
    this.uniform = row.uniform ?? "operands";
    this.successors = row.successors ?? -1;
    this.terminator = this.successors >= 0;
    this.commutative = has("commutative");
    this.approximate = has("approximate");
    this.rounds = has("rounds");
    this.floating = has("floating");
    this.variadic = has("variadic");
    this.guarded = has("guarded");
    this.reads = has("reads");
    this.writes = has("writes");
    this.effect = has("effect") || this.writes;
    this.convergent = has("convergent");
    this.changesLanes = has("changesLanes");
    this.pure = !(this.terminator || this.variadic || this.reads || this.effect || this.convergent || has("unique"));
    this.general = has("general");
    this.recomputable = this.pure || has("recomputable");
  }
}
