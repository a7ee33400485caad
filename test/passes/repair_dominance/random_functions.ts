/** Random LLVM functions, ways to break their dominance, and a model of what the repaired function does. */
import { reach } from "../../ir/analyses/graphs.ts";
import { Random } from "../../random.ts";

/** `next` and `invoke` give a new number each time; `see` prints its operand; a phi has an operand for each predecessor. */
type Kind = "phi" | "add" | "mul" | "xor" | "load" | "volatile" | "next" | "invoke" | "store" | "see";

interface Line {
  readonly id: number;
  readonly block: number;
  readonly kind: Kind;
  /** A number, or the line that defines the value. */
  readonly operands: (number | Line)[];
}

const arity = { phi: 0, add: 2, mul: 2, xor: 2, load: 0, volatile: 0, next: 0, invoke: 0, store: 1, see: 1 };
const bodyKinds: Kind[] = ["add", "mul", "xor", "load", "load", "volatile", "next", "store", "see", "see"];
const isPure = ({ kind }: Line) => ["add", "mul", "xor", "load"].includes(kind);
const picks = 24;

/** `pick` chooses the branches, and ends the function once it has been asked enough. */
export const runtime = `
@format = constant [4 x i8] c"%d \\00"
@count = global i32 0
@picked = global i32 0
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define i32 @unwind() { ret i32 0 }
define void @see(i32 %x) { call i32 (ptr, ...) @printf(ptr @format, i32 %x) ret void }
define i32 @next() { %old = load i32, ptr @count  %new = add i32 %old, 1  store i32 %new, ptr @count  ret i32 %new }
define void @end() { call i32 @putchar(i32 10)  store i32 0, ptr @count  store i32 0, ptr @picked  ret void }
define i32 @pick(i32 %ways) {
  %old = load i32, ptr @picked
  %new = add i32 %old, 1
  store i32 %new, ptr @picked
  %mixed = mul i32 %new, -1640531535
  %high = lshr i32 %mixed, 20
  %way = urem i32 %high, %ways
  %tired = icmp ugt i32 %new, ${picks}
  %result = select i1 %tired, i32 -1, i32 %way
  ret i32 %result
}`;

/** A valid function, until `damage` is called. Only a switch leads backward, and it may name a block twice. */
export class RandomFunction {
  readonly name: string;
  private readonly random: Random;
  private readonly graph: number[][];
  private readonly lines: Line[] = [];
  /** What the entry reaches, and what it reaches without passing each block. */
  private readonly reached: Set<number>;
  private readonly without: Set<number>[];

  constructor(seed: number) {
    const random = this.random = new Random(seed), size = 2 + random.below(9);
    this.name = `f${seed}`;
    const graph = this.graph = Array.from(
      { length: size },
      (_, block) =>
        block + 1 < size && random.chance(0.35)
          ? [Math.min(size - 1, block + 1 + random.below(2))]
          : Array.from({ length: 2 + random.below(2) }, () => 1 + random.below(size - 1)),
    );
    this.reached = reach(graph, [0]);
    this.without = graph.map((_, block) => reach(graph, [0], (id) => id !== block));
    graph.forEach((targets, block) => {
      const kinds = Array.from({ length: 1 + random.below(5) }, () => random.pick(bodyKinds));
      if (this.predecessors(block).length > 0 && random.chance(0.4)) kinds.unshift("phi");
      if (targets.length === 1 && random.chance(0.5)) kinds.push("invoke");
      for (const kind of kinds) {
        const length = kind === "phi" ? this.predecessors(block).length : arity[kind];
        this.lines.push({
          id: this.lines.length,
          block,
          kind,
          operands: Array.from({ length }, () => random.below(99)),
        });
      }
    });
    for (const [user, index] of this.uses()) this.choose(user, index, (value) => !this.isEarly(value, user, index));
  }

  /** Points a few operands at values from anywhere. With `cycles`, a value may come to be computed from itself. */
  damage(cycles: boolean): void {
    const uses = this.uses();
    for (let count = 1 + this.random.below(4); count > 0 && uses.length > 0; count--) {
      const [user, index] = this.random.pick(uses);
      this.choose(user, index, () => true, cycles);
    }
  }

  private choose(user: Line, index: number, allowed: (value: Line) => boolean, cycles = false): void {
    const values = this.lines.filter((value) =>
      value.kind !== "store" && value.kind !== "see" && allowed(value) &&
      (cycles || !isPure(user) || !isPure(value) || value.id < user.id)
    );
    if (values.length > 0) user.operands[index] = this.random.pick(values);
  }

  private uses(): [Line, number][] {
    return this.lines.flatMap((user) => user.operands.map((_, index): [Line, number] => [user, index]));
  }

  private predecessors(block: number): number[] {
    return [...this.graph.keys()].filter((from) => this.graph[from].includes(block));
  }

  /** A use's block, and the line before which it stands. A phi's use comes before the `invoke` that ends its edge. */
  private site(user: Line, index: number): [block: number, before: number] {
    return user.kind === "phi" ? [this.predecessors(user.block)[index], Infinity] : [user.block, user.id];
  }

  private dominates({ kind, id, block: home }: Line, block: number, before: number): boolean {
    if (kind === "invoke") return !reach(this.graph.map((targets, at) => at === home ? [] : targets), [0]).has(block);
    return home === block ? id < before : !this.without[home].has(block);
  }

  private isEarly(value: Line, user: Line, index: number): boolean {
    const [block, before] = this.site(user, index);
    if (value.kind === "invoke" && user.kind === "phi" && block === value.block) return false;
    return this.reached.has(block) && !this.dominates(value, block, before);
  }

  /** The values that are used too early: one for each instruction that does so, and for each edge of a phi. */
  get violations(): string[] {
    return this.uses().flatMap(([user, index]) => {
      const value = user.operands[index], repeated = user.kind !== "phi" && user.operands.indexOf(value) < index;
      return typeof value !== "number" && !repeated && this.isEarly(value, user, index) ? [`%v${value.id}`] : [];
    });
  }

  /** Whether each value that cannot be recomputed reaches where it is needed. It needs a function without cycles. */
  get repairable(): boolean {
    const supplied = (value: number | Line, block: number, before: number): boolean => {
      if (typeof value === "number" || this.dominates(value, block, before)) return true;
      if (isPure(value)) return value.operands.every((operand) => supplied(operand, block, before));
      return this.reached.has(value.block) && reach(this.graph, this.graph[value.block]).has(block);
    };
    return this.uses().every(([user, index]) => {
      const value = user.operands[index];
      return typeof value === "number" || !this.isEarly(value, user, index) ||
        supplied(value, ...this.site(user, index));
    });
  }

  /** What the repaired function prints, with null for poison. It needs a function without cycles. */
  trace(): (number | null)[] {
    const latest = new Map<Line, number | null>(), seen: (number | null)[] = [];
    let slot: number | null = 1, count = 0, picked = 0;
    const compute = (line: Line, block: number, before: number): number | null => {
      if (line.kind === "load") return slot;
      const [x, y] = line.operands.map((operand) => read(operand, block, before));
      if (x === null || y === null) return null;
      return line.kind === "add" ? x + y | 0 : line.kind === "mul" ? Math.imul(x, y) : x ^ y;
    };
    const read = (value: number | Line, block: number, before: number): number | null => {
      if (typeof value === "number") return value;
      const again = isPure(value) && !this.dominates(value, block, before);
      return again ? compute(value, block, before) : latest.get(value) ?? null;
    };
    for (let block = 0, carried: number | null = null;;) {
      const lines = this.lines.filter((line) => line.block === block), targets = this.graph[block];
      for (const line of lines) {
        const { kind, id, operands } = line;
        if (kind === "store") slot = read(operands[0], block, id);
        else if (kind === "see") seen.push(read(operands[0], block, id));
        else if (isPure(line)) latest.set(line, compute(line, block, id));
        else if (kind !== "invoke") latest.set(line, kind === "phi" ? carried : kind === "next" ? ++count : slot);
      }
      if (targets.length > 1 && ++picked > picks) return seen;
      const to = targets[(Math.imul(picked, -1640531535) >>> 20) % targets.length], last = lines.at(-1)!;
      const phi = this.lines.find((line) => line.block === to && line.kind === "phi");
      const incoming = phi?.operands[this.predecessors(to).indexOf(block)] ?? 0;
      carried = read(incoming, block, Infinity);
      if (last.kind === "invoke") latest.set(last, ++count);
      if (last.kind === "invoke" && incoming === last) carried = count;
      block = to;
    }
  }

  private spell({ id, block, kind, operands }: Line): string {
    const words = operands.map((operand) => typeof operand === "number" ? operand : `%v${operand.id}`);
    switch (kind) {
      case "phi":
        return `%v${id} = phi i32 ${
          this.predecessors(block).flatMap((from, i) =>
            this.graph[from].filter((to) => to === block).map(() => `[${words[i]}, %b${from}]`)
          )
        }`;
      case "load":
      case "volatile":
        return `%v${id} = load ${kind === "load" ? "" : "volatile "}i32, ptr %slot`;
      case "next":
        return `%v${id} = call i32 @next()`;
      case "invoke":
        return `%v${id} = invoke i32 @next() to label %b${this.graph[block][0]} unwind label %pad`;
      case "store":
        return `store i32 ${words[0]}, ptr %slot`;
      case "see":
        return `call void @see(i32 ${words[0]})`;
      default:
        return `%v${id} = ${kind} i32 ${words.join(", ")}`;
    }
  }

  get text(): string {
    const blocks = this.graph.map((targets, block) => {
      const lines = this.lines.filter((line) => line.block === block), body = lines.map((line) => this.spell(line));
      if (targets.length > 1) {
        const cases = targets.map((to, i) => `i32 ${i}, label %b${to}`).join(" ");
        body.push(
          `%way${block} = call i32 @pick(i32 ${targets.length})`,
          `switch i32 %way${block}, label %exit [${cases}]`,
        );
      } else if (lines.at(-1)!.kind !== "invoke") body.push(`br label %b${targets[0]}`);
      return `b${block}:\n${block === 0 ? "%slot = alloca i32\nstore i32 1, ptr %slot\n" : ""}${body.join("\n")}\n`;
    });
    return `define void @${this.name}() personality ptr @unwind {\n${blocks.join("")}` +
      "pad:\nlandingpad { ptr, i32 } cleanup\nret void\nexit:\nret void\n}\n";
  }
}
