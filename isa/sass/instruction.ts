/** A decoded SASS instruction, in one shape for every encoding. */
import type { Row } from "./row.ts";

/** What an operand is. */
export const Kind = {
  none: 0,
  register: 1,
  uniform: 2,
  predicate: 3,
  uniformPredicate: 4,
  /** `value` holds its bits; those of an f64's high word. */
  immediate: 5,
  /** `c[bank][index + value]`, or `cx[uniform][index + value]` if it has no bank. */
  constant: 6,
  /** `[index + uniform + value]`. */
  address: 7,
  /** `value` is a byte address in the code. */
  target: 8,
  /** `index` is a special register. */
  special: 9,
  /** `index` is a convergence barrier. */
  barrier: 10,
  /** `part` is all there is, as in `CC.EQ` or `PR`. */
  word: 11,
  /** `a[index + value]`. */
  attribute: 12,
} as const;
/** One of the members of {@link Kind}. */
export type Kind = typeof Kind[keyof typeof Kind];

/** The register, the uniform register and the predicate that are constant: zero, zero and true. */
export const RZ = 255, URZ = 63, PT = 7;

/** One operand. {@link Kind} says which members it uses. */
export class Operand {
  kind: Kind;
  index: number;
  value = 0;
  bank = -1;
  uniform = URZ;
  negated = false;
  absolute = false;
  /** `~` on a number, or `!` on a predicate. */
  inverted = false;
  /** The suffix that picks or scales a part of it, such as `H1_H1`, `B2`, `X4` or `CC`. */
  part = "";

  constructor(kind: Kind, index: number) {
    this.kind = kind;
    this.index = index;
  }

  /** Whether it is a predicate that always holds, or is absent. */
  get isTrue(): boolean {
    return this.kind === Kind.none || (this.index === PT && !this.inverted);
  }
}

/** The operand that an instruction does not have. It reads as zero or as true, and writing it does nothing. */
export const absent: Operand = new Operand(Kind.none, RZ);

/** Where an instruction keeps an operand: `d` is written and `a b c e` are read; predicates `p q` are written, `s t u` read. */
export type Slot = "d" | "a" | "b" | "c" | "e" | "p" | "q" | "s" | "t" | "u";

/** An instruction. One that could not be decoded has no `row`, or says in `invalid` what is wrong with it. */
export class Instruction {
  readonly address: number;
  readonly row: Row | null;
  invalid = "";
  /** For each of the row's modifiers, the name of its value; "" where it has none. */
  readonly modifiers: string[] = [];
  guard: Operand = absent;
  d: Operand = absent;
  a: Operand = absent;
  b: Operand = absent;
  c: Operand = absent;
  e: Operand = absent;
  p: Operand = absent;
  q: Operand = absent;
  s: Operand = absent;
  t: Operand = absent;
  u: Operand = absent;

  constructor(address: number, row: Row | null) {
    this.address = address;
    this.row = row;
  }

  /** Whether a modifier has this value, printed or not. */
  has(name: string): boolean {
    return this.modifiers.includes(name);
  }

  /** The value of the modifier with this key; "" if the instruction has none. */
  get(key: string): string {
    const all = this.row!.modifiers;
    for (let n = 0; n < all.length; n++) if (all[n].key === key) return this.modifiers[n];
    return "";
  }
}
