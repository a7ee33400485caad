/**
 * Random LLVM functions over integers of any width, floats, vectors, aggregates and memory. They make no poison and let
 * no NaN's bits be seen, and they write out every number that they compute.
 */
import { Random } from "../random.ts";

type Scalar = { kind: "int" | "float"; text: string; bits: number };
type Vector = { kind: "vector"; text: string; element: Scalar; count: number };
type Numeric = Scalar | Vector;
type Aggregate = { kind: "aggregate"; text: string; members: Ty[]; isArray: boolean };
type Ty = Numeric | Aggregate;

const int = (bits: number): Scalar => ({ kind: "int", text: `i${bits}`, bits });
const floats = Object.entries({ half: 16, bfloat: 16, float: 32, double: 64 })
  .map(([text, bits]): Scalar => ({ kind: "float", text, bits }));
const vector = (element: Scalar, count: number): Vector => {
  return { kind: "vector", text: `<${count} x ${element.text}>`, element, count };
};
const elementOf = (type: Numeric): Scalar => type.kind === "vector" ? type.element : type;
const like = (type: Numeric, element: Scalar): Numeric =>
  type.kind === "vector" ? vector(element, type.count) : element;
const bitsOf = (type: Numeric): number => elementOf(type).bits * (type.kind === "vector" ? type.count : 1);
const widths = [
  1,
  2,
  3,
  7,
  8,
  8,
  12,
  16,
  16,
  17,
  24,
  31,
  32,
  32,
  33,
  48,
  63,
  64,
  64,
  65,
  96,
  127,
  128,
  128,
  129,
  200,
  256,
];

/** The bytes of noise that a thread reads, and of the scratch memory in which it mixes types. */
export const inputBytes = 512;
const scratchBytes = 384;

class Writer {
  readonly lines: string[] = [];
  readonly definitions: string[] = [];
  /** How many words of output there are so far. */
  words = scratchBytes / 4;
  private names = 0;
  private label = "entry";
  private values: { type: Ty; name: string }[] = [];

  constructor(private readonly random: Random, private readonly id: string, private readonly withFloats: boolean) {}

  private emit(text: string): string {
    this.lines.push(`  %v${this.names} = ${text}`);
    return `%v${this.names++}`;
  }

  private start(label: string): void {
    this.lines.push(`${this.label = label}:`);
  }

  private numeric(element: Scalar): Numeric {
    return element.bits > 128 || this.random.chance(0.65)
      ? element
      : vector(element, this.random.pick([1, 2, 3, 4, 5]));
  }

  private integers(): Numeric {
    return this.numeric(int(this.random.pick(widths)));
  }

  private numbers(): Numeric {
    return this.withFloats && this.random.chance(0.3) ? this.numeric(this.random.pick(floats)) : this.integers();
  }

  private anyType(depth = 2): Ty {
    const { random } = this;
    if (depth === 0 || random.chance(0.4)) return this.numbers();
    const first = this.anyType(depth - 1), count = 1 + random.below(3), isArray = random.chance(0.4);
    const members = Array.from({ length: count }, (_, i) => isArray || i === 0 ? first : this.anyType(depth - 1));
    const fields = `{ ${members.map(({ text }) => text).join(", ")} }`;
    const text = isArray ? `[${count} x ${first.text}]` : random.chance(0.3) ? `<${fields}>` : fields;
    return { kind: "aggregate", text, members, isArray };
  }

  private splat(type: Numeric, value: number | bigint | string): string {
    return type.kind === "vector" ? `splat (${type.element.text} ${value})` : `${value}`;
  }

  private constant(type: Ty): string {
    const { random } = this, list = (members: Ty[]) => members.map((x) => `${x.text} ${this.constant(x)}`).join(", ");
    if (type.kind === "vector") return `<${list(Array(type.count).fill(type.element))}>`;
    if (type.kind === "aggregate") {
      if (random.chance(0.2)) return "zeroinitializer";
      return type.isArray
        ? `[${list(type.members)}]`
        : type.text[0] === "<"
        ? `<{ ${list(type.members)} }>`
        : `{ ${list(type.members)} }`;
    }
    if (type.kind === "float") return random.pick(["0.0", "-0.0", "1.0", "-2.5", "0.375", "0x7FF0000000000000"]);
    const power = 1n << BigInt(random.below(type.bits));
    const value = random.pick([0n, 1n, -1n, power, power - 1n, -power, BigInt(random.word()) * power]);
    return type.bits === 1 ? `${(value & 1n) === 1n}` : `${BigInt.asIntN(type.bits, value)}`;
  }

  private cast(op: string, from: Numeric, value: string, to: Numeric): string {
    return from.text === to.text ? value : this.emit(`${op} ${from.text} ${value} to ${to.text}`);
  }

  private resize(from: Numeric, value: string, to: Numeric): string {
    return this.cast(bitsOf(to) < bitsOf(from) ? "trunc" : this.random.pick(["zext", "sext"]), from, value, to);
  }

  private withoutNan(type: Numeric, value: string): string {
    if (elementOf(type).kind === "int") return value;
    const { text } = type, isNan = this.emit(`fcmp uno ${text} ${value}, ${value}`);
    return this.emit(
      `select ${like(type, int(1)).text} ${isNan}, ${text} ${this.splat(type, "1.5")}, ${text} ${value}`,
    );
  }

  private noise(type: Numeric): string {
    const whole = int(Math.ceil(bitsOf(type) / 8) * 8), offset = this.random.below(inputBytes - whole.bits / 8);
    const pointer = this.emit(`getelementptr i8, ptr %in, i32 ${offset}`);
    let value = this.emit(`load ${whole.text}, ptr ${pointer}, align ${Math.min(4, (offset | 4) & -(offset | 4))}`);
    if (this.random.chance(0.3)) value = this.emit(`ashr ${whole.text} ${value}, ${this.random.below(whole.bits)}`);
    value = this.cast("bitcast", int(bitsOf(type)), this.cast("trunc", whole, value, int(bitsOf(type))), type);
    return this.withoutNan(type, value);
  }

  /** An earlier value, a constant or fresh noise. */
  private operand(type: Ty): string {
    const { random } = this, known = this.values.filter((value) => value.type.text === type.text);
    if (known.length > 0 && random.chance(0.5)) return random.pick(known).name;
    if (random.chance(0.15)) return this.constant(type);
    if (type.kind !== "aggregate") return this.noise(type);
    return type.members.reduce(
      (whole, member, i) =>
        this.emit(`insertvalue ${type.text} ${whole}, ${member.text} ${this.operand(member)}, ${i}`),
      "poison",
    );
  }

  private typed(type: Ty): string {
    return `${type.text} ${this.operand(type)}`;
  }

  /** An i32 below a limit: a constant, or one that differs between threads. */
  private index(limit: number): string {
    return this.random.chance(0.3) ? `${this.random.below(limit)}` : this.emit(`urem ${this.typed(int(32))}, ${limit}`);
  }

  private keep(type: Ty, name: string): void {
    this.values.push({ type, name });
    if (type.kind === "aggregate") {
      return type.members.forEach((member, i) =>
        this.keep(member, this.emit(`extractvalue ${type.text} ${name}, ${i}`))
      );
    }
    const bits = int(bitsOf(type)), words = Math.ceil(bits.bits / 32), padded = int(32 * words);
    const value = this.cast("zext", bits, this.cast("bitcast", type, name, bits), padded);
    this.lines.push(
      `  store ${padded.text} ${value}, ptr ${this.emit(`getelementptr i32, ptr %out, i32 ${this.words}`)}, align 4`,
    );
    this.words += words;
  }

  private arithmetic(): void {
    const { random } = this, type = this.integers(), { bits } = elementOf(type), { text } = type;
    const op = random.pick(
      "add sub mul and or xor shl lshr ashr udiv urem sdiv srem".split(" ").slice(0, bits > 1 ? 13 : 6),
    );
    const x = this.operand(type);
    let y = this.operand(type);
    if (/sh/.test(op)) y = this.emit(`urem ${text} ${y}, ${this.splat(type, bits)}`);
    if (/div|rem/.test(op)) {
      const isSmall = this.emit(
        `icmp ult ${text} ${this.emit(`add ${text} ${y}, ${this.splat(type, 1)}`)}, ${this.splat(type, 2)}`,
      );
      y = this.emit(`select ${like(type, int(1)).text} ${isSmall}, ${text} ${this.splat(type, 1)}, ${text} ${y}`);
    }
    this.keep(type, this.emit(`${op} ${text} ${x}, ${y}`));
  }

  private comparison(): void {
    const type = this.numbers(), isFloat = elementOf(type).kind === "float", flags = like(type, int(1));
    const predicates = isFloat
      ? "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"
      : "eq ne ugt uge ult ule sgt sge slt sle";
    const x = isFloat ? this.emit(`fdiv ${this.typed(type)}, ${this.operand(type)}`) : this.operand(type);
    const holds = this.emit(
      `${isFloat ? "f" : "i"}cmp ${this.random.pick(predicates.split(" "))} ${type.text} ${x}, ${this.operand(type)}`,
    );
    this.keep(type, this.emit(`select ${flags.text} ${holds}, ${this.typed(type)}, ${this.typed(type)}`));
    this.keep(flags, holds);
  }

  private conversion(): void {
    const from = this.integers(), to = like(from, int(this.random.pick(widths.filter((bits) => bits <= 129))));
    this.keep(to, this.resize(from, this.operand(from), to));
    const count = this.random.pick([1, 2, 3, 4, 8].filter((count) => bitsOf(from) % count === 0));
    const other = count === 1 ? int(bitsOf(from)) : vector(int(bitsOf(from) / count), count);
    this.keep(other, this.cast("bitcast", from, this.operand(from), other));
  }

  private float(): void {
    const { random } = this, type = this.numeric(random.pick(floats)), { text } = type, { bits } = elementOf(type);
    const op = random.pick(["fadd", "fsub", "fmul", "fdiv", "frem"]), x = this.emit(`fneg ${this.typed(type)}`);
    this.keep(type, this.withoutNan(type, this.emit(`${op} ${text} ${x}, ${this.operand(type)}`)));
    const other = like(type, random.pick(floats.filter((float) => float.bits !== bits)));
    this.keep(other, this.cast(bitsOf(other) < bitsOf(type) ? "fptrunc" : "fpext", type, this.operand(type), other));
    // The CPU goes by way of a float, and so rounds a wide integer twice on its way to 16 bits.
    const ints = like(type, int(random.pick(widths.filter((width) => width > 2 && width <= (bits > 16 ? 128 : 24)))));
    const sign = random.pick(["s", "u"]), source = this.operand(ints);
    this.keep(type, this.cast(`${sign}itofp`, ints, source, type));
    const small = this.emit(`${sign === "s" ? "a" : "l"}shr ${ints.text} ${source}, ${this.splat(ints, 2)}`);
    const whole = this.cast(`${sign}itofp`, ints, small, type),
      part = this.emit(`fmul ${text} ${whole}, ${this.splat(type, "0.375")}`);
    if (elementOf(type).text !== "half" || elementOf(ints).bits <= 16) {
      this.keep(ints, this.cast(`fpto${sign}i`, type, part, ints));
    }
  }

  private lanes(): void {
    const { random } = this, element = elementOf(this.numbers()), type = vector(element, 2 + random.below(4));
    this.keep(element, this.emit(`extractelement ${this.typed(type)}, i32 ${this.index(type.count)}`));
    this.keep(
      type,
      this.emit(`insertelement ${this.typed(type)}, ${this.typed(element)}, i32 ${this.index(type.count)}`),
    );
    const mask = Array.from({ length: 1 + random.below(5) }, () => `i32 ${random.below(2 * type.count)}`);
    const shuffled = this.emit(
      `shufflevector ${this.typed(type)}, ${this.typed(type)}, <${mask.length} x i32> <${mask}>`,
    );
    this.keep(vector(element, mask.length), shuffled);
  }

  /** Reads a member of a value that is in a slot, in a variable, or passed `byval`. */
  private member(): void {
    const { random } = this, type = this.anyType(), { text } = type, global = `@${this.id}.${this.names}`;
    let pointer = global, part = type, path = "i32 0";
    if (random.chance(0.3)) this.definitions.push(`${global} = constant ${text} ${this.constant(type)}`);
    else this.lines.push(`  store ${this.typed(type)}, ptr ${pointer = this.emit(`alloca ${text}`)}`);
    if (random.chance(0.3)) {
      this.definitions.push(`define ${text} ${global}.take(ptr byval(${text}) %p, ${text} %x) {
        %old = load ${text}, ptr %p\n store ${text} %x, ptr %p\n ret ${text} %old\n}`);
      this.keep(type, this.emit(`call ${text} ${global}.take(ptr byval(${text}) ${pointer}, ${this.typed(type)})`));
    }
    while (part.kind === "aggregate" && random.chance(0.8)) {
      const position = random.below(part.members.length);
      path += `, i32 ${part.isArray ? this.index(part.members.length) : position}`;
      part = part.members[position];
    }
    this.keep(
      part,
      this.emit(`load ${part.text}, ptr ${this.emit(`getelementptr ${text}, ptr ${pointer}, ${path}`)}, align 1`),
    );
  }

  private scratch(base: string, bytes: number, align = 1): string {
    const offset = this.index(Math.floor((scratchBytes - bytes) / align));
    return `ptr ${this.emit(`getelementptr [${align} x i8], ptr ${base}, i32 ${offset}`)}`;
  }

  private memory(): void {
    const { random } = this, place = (bytes: number) => this.scratch(random.pick(["%own", "%out"]), bytes);
    const bytes = () => this.numeric(int(8 * random.pick([1, 2, 3, 4, 5, 8, 11, 16]))),
      stored = bytes(),
      loaded = bytes();
    this.lines.push(`  store ${this.typed(stored)}, ${place(80)}, align 1`);
    const op = random.pick(["set", "move", "cpy"]), length = `i32 ${this.index(100)}, i1 false`;
    const source = op === "set" ? this.typed(int(8)) : op === "move" ? place(100) : this.scratch("%in", 100);
    this.lines.push(
      `  call void @llvm.mem${op}.p0${op === "set" ? "" : ".p0"}.i32(${place(100)}, ${source}, ${length})`,
    );
    this.keep(loaded, this.emit(`load ${loaded.text}, ${place(80)}, align 1`));
  }

  private atomic(): void {
    const { random } = this, isFloat = this.withFloats && random.chance(0.3);
    const element = isFloat ? random.pick(floats) : int(random.pick([8, 16, 32, 64]));
    const type = isFloat && element.bits < 64 && random.chance(0.3) ? vector(element, 2) : element,
      bytes = bitsOf(type) / 8;
    const pointer = this.scratch(random.pick(["%own", "%out"]), 8, bytes), old = this.operand(type);
    // The CPU's minnum and maxnum may give either zero.
    const operations = isFloat
      ? "fadd fsub fmaximum fminimum"
      : "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
    this.lines.push(`  store ${type.text} ${old}, ${pointer}`);
    if (isFloat || random.chance(0.8)) {
      this.keep(
        type,
        this.emit(`atomicrmw ${random.pick(operations.split(" "))} ${pointer}, ${this.typed(type)} seq_cst`),
      );
    } else {
      const expected = `${type.text} ${random.chance(0.5) ? old : this.operand(type)}`;
      const pair: Ty = { kind: "aggregate", text: `{ ${type.text}, i1 }`, members: [type, int(1)], isArray: false };
      this.keep(pair, this.emit(`cmpxchg ${pointer}, ${expected}, ${this.typed(type)} acq_rel monotonic`));
    }
    const updated = this.withoutNan(type, this.emit(`load ${type.text}, ${pointer}`));
    this.lines.push(`  store ${type.text} ${updated}, ${pointer}`);
    this.keep(type, updated);
  }

  /** A `switch` whose arms each give a phi of any type its value. */
  private choice(): void {
    const { random } = this,
      type = this.anyType(),
      key = int(random.pick(widths.slice(2))),
      join = `join${this.names++}`;
    const first = BigInt(this.constant(key)),
      value = this.emit(`add ${key.text} ${this.resize(int(3), this.operand(int(3)), key)}, ${first}`);
    const arms = [0, 1, 2].map((arm) => `${join}.${arm}`),
      offsets = [-4, -3, -2, -1, 0, 1, 2, 3].filter(() => random.chance(0.7));
    const cases = offsets.map((offset) =>
      `${key.text} ${BigInt.asIntN(key.bits, first + BigInt(offset))}, label %${random.pick(arms)}`
    );
    this.lines.push(`  switch ${key.text} ${value}, label %${arms[0]} [ ${cases.join(" ")} ]`);
    const outside = this.values,
      incoming = arms.map((arm) => {
        this.values = [...outside];
        this.start(arm);
        if (random.chance(0.6)) this.statement();
        const result = this.operand(type);
        this.lines.push(`  br label %${join}`);
        return `[ ${result}, %${this.label} ]`;
      });
    this.values = outside;
    this.start(join);
    this.keep(type, this.emit(`freeze ${type.text} ${this.emit(`phi ${type.text} ${incoming.join(", ")}`)}`));
  }

  statement(): void {
    const kinds = [
      "arithmetic",
      "arithmetic",
      "arithmetic",
      "comparison",
      "conversion",
      "lanes",
      "member",
      "memory",
      "atomic",
      "choice",
    ] as const;
    this[this.withFloats && this.random.chance(0.2) ? "float" : this.random.pick(kinds)]();
  }
}

/** The function `@name(ptr %in, ptr %out)` with all that it needs, and how many words it writes. */
export function randomFunction(seed: number, withFloats: boolean): { name: string; text: string; words: number } {
  const name = `random${seed}`, writer = new Writer(new Random(seed), name, withFloats);
  for (let i = 0; i < 10; i++) writer.statement();
  const text = `${writer.definitions.join("\n")}
define void @${name}(ptr %in, ptr %out) {
entry:
  %own = alloca [${scratchBytes} x i8], align 8
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %own, ptr align 4 %in, i32 ${scratchBytes}, i1 false)
${writer.lines.join("\n")}
  ret void
}`;
  return { name, text, words: writer.words + writer.words % 2 };
}
