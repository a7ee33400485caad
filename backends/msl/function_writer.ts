/** The vocabulary in which ops are printed: operands, operators with the right parentheses, statements and helpers. */
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpName } from "../../ir/ops.ts";
import { uint8Table } from "../../ir/side_tables.ts";
import type { Type } from "../../ir/types.ts";
import type { Textures } from "./images.ts";
import { literal, typeName } from "./literals.ts";
import { sourceOf } from "./placement.ts";
import type { StageSides } from "./stage.ts";

/** Gives an instruction's expression, which is a primary one unless it sets `w.level`; or nothing, if it needs none. */
export type Printer = (w: FunctionWriter, inst: Inst) => string;

/** The printers of a family of ops. */
export type Printers = { readonly [Name in OpName]?: Printer };

/** How loosely an expression binds. These are C++'s levels, but that operators whose order few readers know share one. */
export const Level = {
  primary: 0,
  unary: 1,
  product: 2,
  sum: 3,
  comparison: 4,
  logical: 5,
  bits: 6,
  choice: 7,
} as const;

/** What the functions of a module share. */
export class ModuleWriter {
  /** By index in the module, each function's identifier. */
  readonly names: readonly string[];
  /** By name, the text of each helper in use, after those that it uses. */
  readonly helpers: Map<string, string> = new Map();
  /** Whether it has a fence or a coherent access, which came with MSL 3.2. */
  usesMemoryModel = false;
  usesAtomics64 = false;
  /** Whether it has an atomic on a texture, which came with MSL 3.1. */
  usesTextureAtomics = false;

  constructor(names: readonly string[]) {
    this.names = names;
  }
}

/** The state of one function while it is printed. */
export class FunctionWriter {
  readonly module: ModuleWriter;
  readonly fn: Fn;
  readonly lines: string[] = [];
  /** The kernel's parameters and the variables of its prologue that the body has named. */
  readonly inputs: Set<string> = new Set();
  indent = "  ";
  /** The member of {@link Level} for the expression that a printer is giving. */
  level: number = Level.primary;
  /** Whether every device access is to be coherent beyond the threadgroup, for a fence to order. */
  coherent = false;
  /** Whether the argument block's address is taken. */
  argumentsEscape = false;
  /** Set for a stage. */
  stage: StageSides | null = null;
  /** Set for a function that has a resource plan. */
  textures: Textures | null = null;
  /** By value id, its name or expression, and that one's level. */
  private readonly texts: (string | undefined)[];
  private readonly levels: Uint8Array;
  private variables = 0;

  constructor(module: ModuleWriter, fn: Fn) {
    this.module = module;
    this.fn = fn;
    this.texts = new Array(fn.idLimit);
    this.levels = uint8Table(fn.idLimit);
  }

  /** Appends a line. */
  line(text: string): void {
    this.lines.push(this.indent + text);
  }

  /** A name for a variable. */
  fresh(): string {
    return `v${this.variables++}`;
  }

  /** Says how a value is written from now on. */
  bind({ id }: Inst, text: string, level: number = Level.primary): void {
    this.texts[id] = text;
    this.levels[id] = level;
  }

  /** A value, in parentheses if it binds more loosely than `loosest`. An undefined value is zero. */
  value(inst: Inst, loosest: number = Level.choice): string {
    const { id, type, imm, aux } = sourceOf(inst), text = this.texts[id] ??= literal(type, imm, aux);
    return this.levels[id] > loosest ? `(${text})` : text;
  }

  /** An expression's value in a new variable, for one that is needed twice. */
  temporary(type: Type, text: string): string {
    const name = this.fresh();
    this.line(`${typeName[type]} ${name} = ${text};`);
    return name;
  }

  /** Gives an expression that has this level. */
  at(level: number, text: string): string {
    this.level = level;
    return text;
  }

  /** Notes that the kernel needs one of its inputs, and gives the name. */
  input(name: string): string {
    this.inputs.add(name);
    return name;
  }

  /** Gives a helper's name. `define` writes it, the first time. */
  helper(name: string, define: (name: string, w: FunctionWriter) => string): string {
    const { helpers } = this.module;
    if (!helpers.has(name)) helpers.set(name, define(name, this));
    return name;
  }
}

/** The text of a helper that returns one expression. */
export function formula(result: string, name: string, parameters: string, expression: string): string {
  return `static ${result} ${name}(${parameters}) {\n  return ${expression};\n}`;
}
