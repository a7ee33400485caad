/** Prints a general module as the text of LLVM 22. It keeps names and meaning, and lowers nothing. */
import type { Block } from "../../block.ts";
import type { Fn } from "../../function.ts";
import type { Module } from "../../module.ts";
import type { Global, ModuleDetail, Name } from "../detail.ts";
import { shapeOf } from "../types.ts";
import { printConstant, type Relabel, spaced } from "./constants.ts";
import { type Context, printGeneralInst } from "./instruction.ts";
import { Locals } from "./locals.ts";
import { quote, spellName } from "./names.ts";
import { printStructBody, printType } from "./types.ts";

/** A function or a global. */
interface Entity {
  readonly name: Name;
  readonly text: string;
}

const nameOf = (fn: Fn): Name => fn.detail?.name ?? fn.name;

/** Gives the labels in each `blockaddress` the numbers that their functions are printed with. */
function relabelling(module: Module): Relabel {
  let functions: Map<string, Fn> | undefined;
  const labels = new Map<string, Map<string, string>>();
  const labelsOf = (name: string): Map<string, string> => {
    functions ??= new Map(module.functions.map((fn) => [spellName(nameOf(fn)), fn]));
    const fn = functions.get(name);
    if (fn === undefined) return new Map();
    const locals = new Locals(fn);
    return new Map(
      fn.blocks.map((block) => [typeof block.name === "number" ? `%${block.name}` : "", locals.label(block)]),
    );
  };
  return (text) => {
    const match = text.startsWith("blockaddress") ? /^blockaddress\(@(.*), (%\d+)\)$/.exec(text) : null;
    if (match === null) return text;
    const [, name, label] = match;
    if (!labels.has(name)) labels.set(name, labelsOf(name));
    return `blockaddress(@${name}, ${labels.get(name)!.get(label) ?? label})`;
  };
}

/** Counts the edges that a terminator makes by naming one block several times. */
function edgeCounter({ blocks }: Fn): Context["edges"] {
  const repeats = new Map<number, number>(), key = (from: Block, to: Block): number => from.id * blocks.length + to.id;
  for (const block of blocks) {
    const targets = block.last?.op.general ? block.last.detail?.targets ?? [] : [];
    if (targets.length <= block.successors.length) continue;
    for (const target of targets) {
      const to = block.successors[target];
      if (to !== undefined) repeats.set(key(block, to), (repeats.get(key(block, to)) ?? 0) + 1);
    }
  }
  return (from, to) => repeats.get(key(from, to)) ?? 1;
}

function printHeader(fn: Fn, locals: Locals): string {
  const defined = fn.blocks.length > 0, { prefix = "", suffix = "", variadic = false } = fn.detail ?? {};
  const params = fn.params.map((param) => {
    const named = defined || typeof param.detail?.name === "string";
    return printType(param.type) + spaced(param.detail?.attributes?.text ?? "") +
      (named ? ` ${locals.value(param)}` : "");
  });
  if (variadic) params.push("...");
  return `${defined ? "define" : "declare"}${spaced(prefix)} ${printType(fn.result)} @${spellName(nameOf(fn))}` +
    `(${params.join(", ")})${spaced(suffix)}`;
}

function printFunction(fn: Fn, module: Module, relabel: Relabel): string {
  const locals = new Locals(fn), header = printHeader(fn, locals);
  if (fn.blocks.length === 0) return `\n${header}`;
  const lines = [`\n${header} {`];
  const context: Context = {
    module,
    value: (value) => locals.value(value),
    label: (block) => locals.label(block),
    constant: (constant) => printConstant(constant, relabel),
    edges: edgeCounter(fn),
  };
  locals.bodies.forEach((body, id) => {
    if (id > 0) lines.push("");
    if (id > 0 || !locals.implicitEntry) lines.push(`${locals.label(fn.blocks[id]).slice(1)}:`);
    for (const inst of body) lines.push(`  ${printGeneralInst(inst, context)}`);
  });
  return `${lines.join("\n")}\n}`;
}

function printGlobal({ name, kind, prefix, type, value, suffix }: Global, relabel: Relabel): string {
  const indirect = kind === "alias" || kind === "ifunc";
  // LLVM reads an aliasee that is an expression without its type.
  const typed = indirect && value !== null && value.kind !== "expression";
  const contents = value === null ? "" : ` ${typed ? `${printType(value.type)} ` : ""}${printConstant(value, relabel)}`;
  return `@${spellName(name)} =${spaced(prefix)} ${kind} ${printType(type)}${indirect ? "," : ""}${contents}${suffix}`;
}

/** The same list with its numbered members in rising order. The named ones stay where they are. */
function inNumberOrder(entities: readonly Entity[]): Entity[] {
  const numbered = entities.filter(({ name }) => typeof name === "number").sort((a, b) => +b.name - +a.name);
  return entities.map((entity) => typeof entity.name === "number" ? numbered.pop()! : entity);
}

/** Globals come first, but they share one row of numbers with the functions, and that must rise. */
function arrange(globals: readonly Entity[], functions: readonly Entity[]): Entity[] {
  const first = functions.find(({ name }) => typeof name === "number")?.name ?? Infinity;
  const isLate = ({ name }: Entity): boolean => typeof name === "number" && name > +first;
  const late = globals.filter(isLate).reverse(), all = globals.filter((global) => !isLate(global));
  for (const fn of functions) {
    while (late.length > 0 && typeof fn.name === "number" && +late.at(-1)!.name < fn.name) all.push(late.pop()!);
    all.push(fn);
  }
  return all.concat(late.reverse());
}

const noDetail: ModuleDetail = { triple: "", dataLayout: "", types: [], globals: [], header: [], trailer: [] };

/** A module whose functions are general ones. */
export function printGeneralModule(module: Module): string {
  const { triple, dataLayout, types, globals, header, trailer } = module.detail ?? noDetail;
  const relabel = relabelling(module), isSource = (line: string): boolean => line.startsWith("source_filename");
  const entities = arrange(
    inNumberOrder(globals.map((global) => ({ name: global.name, text: printGlobal(global, relabel) }))),
    inNumberOrder(module.functions.map((fn) => ({ name: nameOf(fn), text: printFunction(fn, module, relabel) }))),
  );
  const sections = [
    header.filter(isSource).concat(
      dataLayout === "" ? [] : `target datalayout = ${quote(dataLayout)}`,
      triple === "" ? [] : `target triple = ${quote(triple)}`,
    ),
    types.flatMap((type) => {
      const shape = shapeOf(type);
      return shape.kind === "struct" ? `${printType(type)} = type ${printStructBody(shape)}` : [];
    }),
    header.filter((line) => !isSource(line)),
    entities.map(({ text }) => text),
    trailer,
  ];
  return `${sections.filter((lines) => lines.length > 0).map((lines) => lines.join("\n").trimStart()).join("\n\n")}\n`;
}
