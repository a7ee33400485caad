/**
 * Random kernels for `twin.h`, rich in the control flow that a compiler turns into lane masks. They have no undefined
 * behaviour, and no result depends on the wave's size or on the order of threads.
 */
import { Random } from "../random.ts";

/** The variables that differ between threads, with their types. */
const varying = { a: "u32", b: "u32", c: "i32", d: "u64", e: "u8", f: "i16", g: "i64" };
/** The variables that start the same in all threads, and stay so unless divergent code steps them. */
const scalars = ["s", "t"], flags = ["p", "q", "r"];
const types = ["u8", "i8", "u16", "i16", "u32", "i32", "u32", "u64", "i64"];
const comparisons = ["<", "<=", "==", "!=", ">", ">="];
const blockSizes = [1, 33, 40, 64, 64, 70];

/** Where a statement stands. */
interface Context {
  readonly depth: number;
  /** The counters of the loops around it. */
  readonly counters: readonly string[];
  /** Whether it may call the kernel's function. */
  readonly calls: boolean;
  /** How to leave the function. */
  readonly leave: string;
}

class Writer {
  private names = 0;

  constructor(private readonly random: Random, private readonly name: string) {}

  private choose(...choices: (() => string)[]): string {
    return this.random.pick(choices)();
  }

  private uniform({ counters }: Context): string {
    const { random } = this, leaf = () => random.pick([...scalars, ...counters, "u", "GROUP", `${random.below(9)}u`]);
    return this.choose(
      leaf,
      () => `(${leaf()} ${random.pick(["+", "^", "*", "&"])} ${leaf()})`,
      () => `IN(${leaf()} + ${random.below(99)}u)`,
    );
  }

  private value(at: Context, depth = 2): string {
    const { random } = this, variable = () => random.pick(Object.keys(varying));
    if (depth === 0) return this.choose(variable, variable, () => this.uniform(at), () => random.pick(flags));
    const x = () => this.value(at, random.below(depth)), typed = () => `(${random.pick(types)})${x()}`;
    return `(${
      this.choose(
        () => `${x()} ${random.pick(["+", "-", "*", "&", "|", "^"])} ${x()}`,
        () => `${typed()} ${random.pick(["+", "-", "*", "^"])} ${random.word() >>> random.below(32)}u`,
        () => `${typed()} >> (${x()} & 31)`,
        () => `(${random.pick(["u32", "u64"])})${x()} << (${x()} & 31)`,
        () => `${this.condition(at, depth - 1)} ? ${x()} : ${x()}`,
        () => this.choose(() => `table[${x()} & 7]`, () => `IN((u32)${x()})`),
        () =>
          this.choose(
            () => `${typed()} ${random.pick(["/", "%"])} ${1 + random.below(20)}`,
            () => `(i32)${x()} ${random.pick(["/", "%"])} ((u8)${x()} + 1)`,
            () => `__builtin_popcountll(${x()})`,
            () => `(i32)((float)(i16)${x()} * 0.75f)`,
          ),
      )
    })`;
  }

  private condition(at: Context, depth = 2): string {
    const { random } = this, compare = random.pick(comparisons), inner = () => this.condition(at, depth - 1);
    const simple = [
      () => `${random.pick(["", "!"])}${random.pick(flags)}`,
      () => `(${this.uniform(at)} & 3) ${compare} ${1 + random.below(2)}`,
      () => `(${this.value(at, depth >> 1)} & 7) ${compare} ${1 + random.below(6)}`,
      () => this.choose(() => `LOCAL ${compare} ${random.below(64)}`, () => `${this.value(at, 0)} ${compare} b`),
    ];
    const compound = depth > 0 && random.chance(0.3);
    return `(${
      compound ? `${inner()} ${random.pick(["&&", "||", "!=", "&", "|"])} ${inner()}` : this.choose(...simple)
    })`;
  }

  private simple(at: Context): string {
    const { random } = this;
    const assign = () => `${random.pick(Object.keys(varying))} ${random.pick(["=", "+=", "^="])} ${this.value(at)};`;
    return this.choose(
      assign,
      assign,
      () => `${random.pick(flags)} = ${this.condition(at)};`,
      () => `${random.pick(scalars)} += ${this.uniform(at)};`,
      () =>
        this.choose(
          () => `table[${this.value(at, 1)} & 7] = ${this.value(at, 1)};`,
          () => `OUT(${4 + random.below(3)}) += ${this.value(at, 1)};`,
          () => `OUT(${4 + random.below(3)}) = ${this.uniform(at)};`,
          () => `ATOMIC(fetch_add, &out[7 * groups * THREADS + (u & 1)], ${this.value(at, 0)});`,
          () => at.calls ? `b += ${this.name}_callee(out, in, ${this.uniform(at)}, a);` : assign(),
        ),
    );
  }

  private loop(at: Context): string {
    const i = `trip${this.names++}`, body = this.block({ ...at, counters: [...at.counters, i] });
    const limit = `(${this.choose(() => this.uniform(at), () => this.value(at, 1))} & 3)`;
    return this.choose(
      () => `for (u32 ${i} = 0, n = ${limit}; ${i} <= n; ${i}++) ${body}`,
      () => `for (u32 ${i} = 0; ${i} < ${limit}; ${i}++) ${body}`,
      () => `{ u32 ${i} = 0; do ${body} while (++${i} <= (u & 3) && ${this.condition(at)}); t += ${i}; }`,
    );
  }

  private cases(at: Context): string {
    const { random } = this, selector = this.choose(() => this.uniform(at), () => this.value(at, 1));
    const labels = ["case 0", "case 1", "case 2", "case 4", "case 7", "default"].filter(() => random.chance(0.6));
    const arms = labels.map((label) => `${label}: ${this.block(at, 2)}${random.chance(0.7) ? " break;" : ""}`);
    return `switch (${selector} & 7) {\n${arms.join("\n")}\n}`;
  }

  private statement(at: Context): string {
    const { random } = this, inner = { ...at, depth: at.depth - 1 };
    if (random.chance(at.counters.length > 0 ? 0.2 : 0.04)) {
      const jump = at.counters.length > 0 && random.chance(0.85) ? random.pick(["break;", "continue;"]) : at.leave;
      return `if (${this.condition(at)}) { ${this.simple(at)} ${jump} }`;
    }
    if (at.depth === 0 || random.chance(0.4)) return this.simple(at);
    return this.choose(
      () => `if (${this.condition(at)}) ${this.block(inner)}`,
      () => `if (${this.condition(at)}) ${this.block(inner)} else ${this.block(inner)}`,
      () => this.loop(inner),
      () => random.chance(0.4) ? this.cases(inner) : this.loop(inner),
    );
  }

  private block(at: Context, most = 3): string {
    return `{\n${Array.from({ length: 1 + this.random.below(most) }, () => this.statement(at)).join("\n")}\n}`;
  }

  /** A function's variables, statements and results. `seed` differs between threads. */
  private body(seed: string, statements: string): string {
    const declarations = Object.entries(varying).map(([name, type], k) =>
      `${type} ${name} = IN(${seed} + ${k * 31}) * 0x100000001ull;`
    );
    return `${declarations.join("\n")}
      u32 s = u, t = IN(u), table[8] = {a, b, 2, 3, s, 5, t, 7};
      bool p = a & 1, q = b & 2, r = u > 3;
      ${statements}
      done: a += table[b & 7] + (p | q << 1 | r << 2);`;
  }

  kernel(): string {
    const { random, name } = this, size = random.pick(blockSizes), shares = random.chance(0.25);
    const phase = () => {
      const label = `phase${this.names++}`, leave = shares ? `goto ${label};` : random.pick(["return;", "goto done;"]);
      return `${this.block({ depth: 1 + random.below(3), counters: [], calls: true, leave }, 4)} ${label}:;`;
    };
    const exchange = `shared[LOCAL] = a; barrier(); b ^= shared[(LOCAL + u) % ${size}]; barrier();`;
    const phases = shares ? `for (u32 k = 5; k < u; k++) { ${phase()} ${exchange} }` : phase();
    const callee = this.block({ depth: 2, counters: [], calls: false, leave: "return c;" });
    return `CALLED u32 ${name}_callee(u32 *out, const u32 *in, u32 u, u32 x) {
      ${this.body("x", callee)}
      return a ^ b ^ s;
    }
    KERNEL(${name}, ${size}) {
      SHARED u32 shared[${size}];
      ${this.body("GLOBAL", `${phases}\n${phase()}`)}
      OUT(0) = a; OUT(1) = b + c * 3 + e * 5 + f * 7; OUT(2) = (d ^ g) + ((d + g) >> 32); OUT(3) = s ^ t << 8;
    }`;
  }
}

/** A source file with the kernel `k<seed>` for each of some seeds. */
export function randomKernels(first: number, count: number): string {
  const seeds = Array.from({ length: count }, (_, i) => first + i);
  return ['#include "twin.h"', ...seeds.map((seed) => new Writer(new Random(seed), `k${seed}`).kernel())].join("\n");
}
