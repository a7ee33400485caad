/** Prints one instruction of a general function as LLVM 22 does. Messages quote broken IR, so a missing part is `?`. */
import type { Block } from "../../block.ts";
import { checkedOperand } from "../../checks/violation.ts";
import type { Inst } from "../../instruction.ts";
import type { Module } from "../../module.ts";
import type { OpInfo } from "../../op_info.ts";
import { byOp, Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { type Attributes, type CallDetail, type Constant, Detail } from "../detail.ts";
import { byGeneralOp, General } from "../ops.ts";
import { shapeOf, typeOf } from "../types.ts";
import { listOperands, printConstant, spaced } from "./constants.ts";
import { blockName, quote, spellName, valueName } from "./names.ts";
import { printScalar } from "./numbers.ts";
import { printType } from "./types.ts";

/** What the printer of an instruction needs to know about the text around it. */
export interface Context {
  readonly module: Module | undefined;
  /** An instruction's or a parameter's name, with its sigil. */
  value(value: Inst): string;
  /** A block's label, with its sigil. */
  label(block: Block): string;
  constant(constant: Constant): string;
  /** How many times a block's terminator names a successor. A phi there lists the block as often. */
  edges(from: Block, to: Block): number;
}

/** The context of an instruction that a message quotes: everything has its name in the source. */
export function quoting(module: Module | undefined): Context {
  return {
    module,
    value: valueName,
    label: blockName,
    constant: (constant) => printConstant(constant),
    edges: () => 1,
  };
}

const plain = new Detail();

/** An instruction and its context, with the words for its parts. */
class Parts {
  readonly inst: Inst;
  readonly detail: Detail;
  readonly context: Context;

  constructor(inst: Inst, context: Context) {
    this.inst = inst;
    this.detail = inst.detail ?? plain;
    this.context = context;
  }

  typeAt(index: number): Type {
    return checkedOperand(this.inst, index)?.type ?? Type.void;
  }

  /** An operand without its type. */
  bare(index: number): string {
    const value = checkedOperand(this.inst, index);
    if (value === null) return "?";
    const { op } = value;
    if (op === Op.const) return printScalar(value.type, value.imm, value.aux);
    if (op === Op.undef) return "undef";
    if (op === General.constant) return this.context.constant(value.detail!.constant!);
    // A debug record does not keep its operands alive.
    if (this.inst.op === General.debug && !op.floating && value.block === null) return "poison";
    return this.context.value(value);
  }

  typed(index: number, attributes?: Attributes | null): string {
    return `${printType(this.typeAt(index))}${spaced(attributes?.text ?? "")} ${this.bare(index)}`;
  }

  /** The operands from `start` up to `end`, with their types. */
  range(start = 0, end = this.inst.operandCount): string[] {
    const list: string[] = [];
    for (let i = start; i < end; i++) list.push(this.typed(i));
    return list;
  }

  /** The label that a terminator names at this position. */
  label(index: number): string {
    const block = this.inst.block?.successors[this.detail.targets?.[index] ?? (this.inst.op.general ? -1 : index)];
    return `label ${block === undefined ? "?" : this.context.label(block)}`;
  }

  get labelCount(): number {
    return this.detail.targets?.length ?? 0;
  }

  labels(start: number, end = this.labelCount): string {
    const list: string[] = [];
    for (let i = start; i < end; i++) list.push(this.label(i));
    return `[${list.join(", ")}]`;
  }

  get flags(): string {
    return spaced(this.detail.flags);
  }

  get volatile(): string {
    return this.detail.volatile ? " volatile" : "";
  }

  /** The words of a load or a store before its operands. */
  get access(): string {
    return (this.detail.ordering === "" ? "" : " atomic") + this.volatile;
  }

  /** The scope and ordering of an atomic instruction, and the alignment of any access. */
  get ending(): string {
    const { scope, ordering, align } = this.detail;
    return (scope === "" ? "" : ` syncscope(${quote(scope)})`) + spaced(ordering) +
      (align === 0 ? "" : `, align ${align}`);
  }
}

type Form = (parts: Parts) => string;

/** Arithmetic and compares, which come first in the op table, state only their first operand's type. */
function sharingType(op: OpInfo): boolean {
  return op.id <= General.fcmp.id;
}

const computation: Form = (p) => {
  const { op, type } = p.inst, operands = sharingType(op) && op !== General.fneg ? [p.typed(0), p.bare(1)] : p.range();
  return `${op.name}${p.flags}${spaced(p.detail.predicate)} ${listOperands(op, type, operands, p.detail)}`;
};

const load: Form = (p) => `load${p.access} ${printType(p.inst.type)}, ${p.typed(0)}${p.ending}`;

/** A call of any kind, whose arguments start at operand `first`. */
function printCall(p: Parts, call: CallDetail, callee: string, first: number): string {
  const { op, type, block } = p.inst;
  const signature = shapeOf(call.type), whole = signature.kind === "function" && signature.variadic;
  const list = call.arguments.map((attributes, i) => p.typed(first + i, attributes));
  // A `musttail` call passes on its caller's variadic arguments, and must say so.
  if (call.tail === "musttail" && block?.fn.detail?.variadic) list.push("...");
  let next = first + call.arguments.length;
  const bundles = call.bundles.map(({ tag, count }) => `${tag}(${p.range(next, next += count).join(", ")})`);
  return `${call.tail === "" ? "" : `${call.tail} `}${op.name}${p.flags}${spaced(call.prefix)} ` +
    `${printType(whole ? call.type : type)} ${callee}(${list.join(", ")})${spaced(call.attributes)}` +
    (bundles.length === 0 ? "" : ` [ ${bundles.join(", ")} ]`);
}

const call: Form = (p) =>
  p.detail.call === null ? `${p.inst.op.name} ${p.range().join(", ")}` : printCall(p, p.detail.call, p.bare(0), 1);

const pad: Form = (p) => `${p.inst.op.name} within ${p.bare(0)} [${p.range(1).join(", ")}]`;

const switch_: Form = (p) => {
  const cases = p.range(1);
  // A `br` with one label twice is held as a switch, since the successors of a `branch` differ.
  if (cases.length === 1 && cases[0] === "i1 true" && p.label(0) === p.label(1)) {
    return `br ${p.typed(0)}, ${p.label(0)}, ${p.label(1)}`;
  }
  return `switch ${p.typed(0)}, ${p.label(0)} [${
    cases.map((value, i) => `\n    ${value}, ${p.label(i + 1)}`).join("")
  }\n  ]`;
};

const generalForms = byGeneralOp<Form>({
  alloca: (p) => {
    const shape = shapeOf(p.inst.type), space = shape.kind === "pointer" ? shape.space : 0;
    return `alloca${p.flags} ${[printType(p.detail.elementType), ...p.range()].join(", ")}${p.ending}` +
      (space === 0 ? "" : `, addrspace(${space})`);
  },
  load,
  orderedLoad: load,
  store: (p) => `store${p.access} ${p.typed(0)}, ${p.typed(1)}${p.ending}`,
  atomicrmw: (p) => `atomicrmw${p.volatile} ${p.detail.predicate} ${p.range().join(", ")}${p.ending}`,
  cmpxchg: (p) => `cmpxchg${p.flags}${p.volatile} ${p.range().join(", ")}${p.ending}`,
  fence: (p) => `fence${p.ending}`,
  va_arg: (p) => `va_arg ${p.typed(0)}, ${printType(p.inst.type)}`,
  call,
  landingpad: (p) =>
    `landingpad ${printType(p.inst.type)}${p.flags}` +
    p.range().map((clause, i) => ` ${shapeOf(p.typeAt(i)).kind === "array" ? "filter" : "catch"} ${clause}`).join(""),
  catchpad: pad,
  cleanuppad: pad,
  debug: (p) =>
    `#${p.detail.predicate}(${
      (p.detail.pieces ?? []).map((piece, i) => i === 0 ? piece : p.typed(i - 1) + piece).join("")
    })`,
  switch: switch_,
  indirectbr: (p) => `indirectbr ${p.typed(0)}, ${p.labels(0)}`,
  invoke: (p) => `${call(p)} to ${p.label(0)} unwind ${p.label(1)}`,
  callbr: (p) => `${call(p)} to ${p.label(0)} ${p.labels(1)}`,
  resume: (p) => `resume ${p.typed(0)}`,
  catchswitch: (p) => {
    const toCaller = p.detail.predicate === "caller", handlers = p.labelCount - (toCaller ? 0 : 1);
    return `catchswitch within ${p.bare(0)} ${p.labels(0, handlers)} unwind ${
      toCaller ? "to caller" : p.label(handlers)
    }`;
  },
  catchret: (p) => `catchret from ${p.bare(0)} to ${p.label(0)}`,
  cleanupret: (p) => `cleanupret from ${p.bare(0)} unwind ${p.labelCount === 0 ? "to caller" : p.label(0)}`,
  unreachable: () => "unreachable",
});

/** Sorted by block, so that the text does not depend on the order in which the edges were made. */
const phi: Form = (p) => {
  const { block, type, operandCount } = p.inst, sources = block?.predecessors ?? [], entries: string[] = [];
  const order = Array.from({ length: operandCount }, (_, i) => i).sort((i, j) => sources[i]?.id - sources[j]?.id);
  for (const i of order) {
    const source = sources[i], entry = `[ ${p.bare(i)}, ${source === undefined ? "?" : p.context.label(source)} ]`;
    for (let left = source === undefined ? 1 : p.context.edges(source, block!); left > 0; left--) entries.push(entry);
  }
  return `phi${p.flags} ${printType(type)}${spaced(entries.join(", "))}`;
};

const noAttributes: Attributes = { text: "", byval: Type.void, byref: Type.void, align: 0 };

/** A core call may have lost its detail, or some of its operands. Then it says what its callee does. */
const directCall: Form = (p) => {
  const { imm, type, operandCount } = p.inst, callee = p.context.module?.functions[imm], { call } = p.detail;
  const name = `@${callee === undefined ? `#${imm}` : spellName(callee.detail?.name ?? callee.name)}`;
  if (call?.arguments.length === operandCount) return printCall(p, { ...call, bundles: [] }, name, 0);
  const params = callee?.params ?? [], variadic = callee?.detail?.variadic ?? false;
  return printCall(
    p,
    {
      type: typeOf({ kind: "function", result: type, params: params.map(({ type }) => type), variadic }),
      tail: "",
      prefix: callee?.detail?.convention ?? "",
      arguments: Array.from({ length: operandCount }, (_, i) => params[i]?.detail?.attributes ?? noAttributes),
      attributes: "",
      bundles: [],
    },
    name,
    0,
  );
};

const binary: Form = (p) => `${p.inst.op.name} ${p.typed(0)}, ${p.bare(1)}`;
const compare: Form = (p) => `icmp ${binary(p)}`;
const cast: Form = (p) => `${p.inst.op.name} ${p.typed(0)} to ${printType(p.inst.type)}`;

/** The core ops that are one LLVM instruction with the same meaning. */
const coreForms = byOp<Form>({
  phi,
  jump: (p) => `br ${p.label(0)}`,
  branch: (p) => `br ${p.typed(0)}, ${p.label(0)}, ${p.label(1)}`,
  return: (p) => `ret ${p.inst.operandCount === 0 ? "void" : p.typed(0)}`,
  call: directCall,
  select: (p) => `select ${p.range().join(", ")}`,
  add: binary,
  sub: binary,
  mul: binary,
  and: binary,
  or: binary,
  xor: binary,
  not: (p) => `xor ${p.typed(0)}, -1`,
  eq: compare,
  ne: compare,
  ult: compare,
  ule: compare,
  slt: compare,
  sle: compare,
  zext: cast,
  sext: cast,
  trunc: cast,
  bitcast: cast,
});

/** Whether LLVM has an instruction for an op. Any other prints as its name and operands, which LLVM cannot read. */
export function isLlvmOp(op: OpInfo): boolean {
  return op.general || coreForms[op.id] !== undefined;
}

const foreign: Form = (p) => `crosslane.${p.inst.op.name} ${p.range().join(", ")}`.trimEnd();

/** An instruction, without indentation. Only a `switch` takes more than one line. */
export function printGeneralInst(inst: Inst, context: Context): string {
  const { op } = inst, parts = new Parts(inst, context), { metadata } = parts.detail;
  const text = (op.general ? generalForms[op.id] ?? computation : coreForms[op.id] ?? foreign)(parts);
  return (inst.type === Type.void ? text : `${context.value(inst)} = ${text}`) +
    (metadata === "" ? "" : `, ${metadata}`);
}
