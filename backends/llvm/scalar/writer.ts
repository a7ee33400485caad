/** Writes the lines of one amdgcn function, and holds the vocabulary that the printers of ops share. */
import type { Fn } from "../../../ir/function.ts";
import { printScalar } from "../../../ir/general/print/numbers.ts";
import { printType } from "../../../ir/general/print/types.ts";
import { typeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { Kernel } from "../../../ir/kernel.ts";
import { Op, type OpName } from "../../../ir/ops.ts";
import { bitWidth, lowMask, Type } from "../../../ir/types.ts";

/** An LLVM value. In a template it prints as an operand, with its type. */
export class Value {
  readonly type: Type;
  /** Its name or literal. */
  readonly text: string;

  constructor(type: Type, text: string) {
    this.type = type;
    this.text = text;
  }

  toString(): string {
    return `${printType(this.type)} ${this.text}`;
  }
}

/** A value, or an integer that takes the type of the operand beside it. */
export type Operand = Value | number;

/** Prints an instruction, and gives its result. */
export type Printer = (w: Writer, inst: Inst) => Value | void;

/** Printers by the name of their op. */
export type Printers = { readonly [Name in OpName]?: Printer };

const pointerTo = (space: number): Type => typeOf({ kind: "pointer", space });

/** The pointer types of AMD's address spaces. */
export const Pointer = {
  flat: pointerTo(0),
  global: pointerTo(1),
  shared: pointerTo(3),
  constant: pointerTo(4),
  private: pointerTo(5),
} as const;

/** An integer constant. */
export function integer(type: Type, value: number): Value {
  return new Value(type, printScalar(type, value & lowMask(type), Math.floor(value / 2 ** 32)));
}

/** The value with no bit set. */
export function zero(type: Type): Value {
  return new Value(type, printScalar(type, 0, 0));
}

/** What the functions of a module share. */
export interface Shared {
  /** The declarations of the intrinsics in use, by name. */
  readonly intrinsics: Map<string, string>;
  /** The name of each function of the module, and of its data, with the sigil. */
  readonly functionNames: readonly string[];
  readonly dataName: string;
  /** The attributes that say what a function is to be compiled for. */
  target(fn: Fn): string[];
}

/** The state of one function's text. */
export class Writer {
  readonly fn: Fn;
  readonly shared: Shared;
  /** The entry block: straight-line code for whatever `once` was asked for. */
  readonly prologue: string[] = [];
  readonly body: string[] = [];
  /** The intrinsics that the function calls. */
  readonly called = new Set<string>();
  /** By instruction id. */
  readonly values: (Value | undefined)[];
  /** The block being written. */
  label = "entry";
  /** Whether it makes flat pointers to shared or private memory. */
  usesApertures = false;
  private lines = this.body;
  private count = 0;
  private readonly made = new Map<string, Value>();

  constructor(fn: Fn, shared: Shared) {
    this.fn = fn;
    this.shared = shared;
    this.values = new Array(fn.idLimit);
  }

  /** Only the ops that `kernelOnly` finds ask for it. */
  get kernel(): Kernel {
    return this.fn.kernel!;
  }

  /** What stands for a value of the IR. `undef` is zero, since LLVM's would spread to all that is computed from it. */
  value(inst: Inst): Value {
    const constant = inst.op === Op.const;
    return this.values[inst.id] ??= constant
      ? new Value(inst.type, printScalar(inst.type, inst.imm, inst.aux))
      : zero(inst.type);
  }

  /** A value whose definition the caller writes. */
  fresh(type: Type): Value {
    return new Value(type, `%v${this.count++}`);
  }

  /** A label for `begin`. */
  freshLabel(stem: string): string {
    return `${stem}${this.count++}`;
  }

  /** Starts a block. */
  begin(label: string): void {
    this.lines.push(`${this.label = label}:`);
  }

  /** An instruction with no result. */
  put(text: string): void {
    this.lines.push(`  ${text}`);
  }

  /** An instruction with a result. */
  op(type: Type, text: string): Value {
    const value = this.fresh(type);
    this.put(`${value.text} = ${text}`);
    return value;
  }

  /** A value that is the same throughout the function. `make` runs on first use, and writes into the prologue. */
  once(key: string, make: () => Value): Value {
    let value = this.made.get(key);
    if (value === undefined) {
      const { lines } = this;
      this.lines = this.prologue;
      this.made.set(key, value = make());
      this.lines = lines;
    }
    return value;
  }

  /** Calls the intrinsic `llvm.NAME`. Its attributes, `convergent` among them, come with its name. */
  intrinsic(name: string, result: Type, ...operands: Value[]): Value {
    const { intrinsics } = this.shared, callee = `${printType(result)} @llvm.${name}`;
    if (!intrinsics.has(name)) {
      intrinsics.set(name, `declare ${callee}(${operands.map(({ type }) => printType(type)).join(", ")})`);
    }
    this.called.add(name);
    return this.call(result, `@llvm.${name}`, operands);
  }

  /** Calls a function, by its name with the sigil. */
  call(result: Type, callee: string, operands: readonly Value[]): Value {
    const text = `call ${printType(result)} ${callee}(${operands.join(", ")})`;
    if (result !== Type.void) return this.op(result, text);
    this.put(text);
    return new Value(result, "");
  }

  /** Arithmetic, such as `add` or `fmul`. */
  binary(opcode: string, a: Value, b: Operand): Value {
    return this.op(a.type, `${opcode} ${a}, ${like(a, b).text}`);
  }

  /** A compare of integers, such as `ult`. */
  compare(predicate: string, a: Value, b: Operand): Value {
    return this.op(Type.i1, `icmp ${predicate} ${a}, ${like(a, b).text}`);
  }

  select(condition: Value, a: Value, b: Operand): Value {
    return this.op(a.type, `select ${condition}, ${a}, ${like(a, b)}`);
  }

  /** A conversion, or nothing where the value has the type already. */
  cast(opcode: string, a: Value, type: Type): Value {
    return a.type === type ? a : this.op(type, `${opcode} ${a} to ${printType(type)}`);
  }

  /** An unsigned integer at another width. */
  resize(a: Value, type: Type): Value {
    return this.cast(bitWidth(type) > bitWidth(a.type) ? "zext" : "trunc", a, type);
  }

  /** A pointer some bytes further on. */
  offset(pointer: Value, bytes: Operand): Value {
    if (bytes === 0) return pointer;
    return this.op(pointer.type, `getelementptr i8, ${pointer}, ${typeof bytes === "number" ? `i64 ${bytes}` : bytes}`);
  }

  /** A plain load. */
  load(type: Type, pointer: Value, alignment: number): Value {
    return this.op(type, `load ${printType(type)}, ${pointer}, align ${alignment}`);
  }

  /** Runs `body` where a condition holds, and gives its result there and `otherwise` elsewhere. */
  when(condition: Value, otherwise: Value | null, body: () => Value | void): Value | void {
    if (condition.text === "true") return body();
    const before = this.label, then = this.freshLabel("then"), after = this.freshLabel("after");
    this.put(`br ${condition}, label %${then}, label %${after}`);
    this.begin(then);
    const result = body(), end = this.label;
    this.put(`br label %${after}`);
    this.begin(after);
    if (otherwise === null || result === undefined) return;
    return this.op(result.type, phi([result, end], [otherwise, before]));
  }

  /** A do-while loop that carries some values. `body` gives whether to go round again, and their next values. */
  loop(initial: readonly Value[], body: (...carried: Value[]) => [again: Value, ...next: Value[]]): Value[] {
    const before = this.label, header = this.freshLabel("loop"), after = this.freshLabel("after");
    this.put(`br label %${header}`);
    this.begin(header);
    const carried = initial.map(({ type }) => this.fresh(type)), first = this.lines.length;
    this.lines.length += carried.length;
    const [again, ...next] = body(...carried);
    carried.forEach(({ text }, i) =>
      this.lines[first + i] = `  ${text} = ${phi([initial[i], before], [next[i], this.label])}`
    );
    this.put(`br ${again}, label %${header}, label %${after}`);
    this.begin(after);
    return next;
  }
}

/** An operand, with the type of `peer` if it is a number. */
export function like(peer: Value, operand: Operand): Value {
  return typeof operand === "number" ? integer(peer.type, operand) : operand;
}

/** A value, and the label of the block that it comes from. */
export type Incoming = readonly [Value, string];

/** The text of a phi. */
export function printPhi(incoming: readonly Incoming[]): string {
  const entries = incoming.map(([value, label]) => `[ ${value.text}, %${label} ]`);
  return `phi ${printType(incoming[0][0].type)} ${entries.join(", ")}`;
}

function phi(...incoming: Incoming[]): string {
  return printPhi(incoming);
}
