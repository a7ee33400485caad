/** Prints IR as the text that `parseModule` reads. docs/ir.md describes the syntax. */
import type { Fn } from "../function.ts";
import { printGeneralInst, quoting } from "../general/print/instruction.ts";
import { instructionsOf } from "../general/print/locals.ts";
import { printGeneralModule } from "../general/print/module.ts";
import type { Inst } from "../instruction.ts";
import { type ArgumentField, type Kernel, kernel, type RegisterInterface } from "../kernel.ts";
import type { Data, Module } from "../module.ts";
import { Type, typeNames } from "../types.ts";
import { printPlan } from "./plan_lines.ts";
import { printInstruction, type Surroundings } from "./print_instruction.ts";
import { endOfArguments, kernelNumbers, spellName } from "./vocabulary.ts";

/** How to print a module. */
export interface PrintOptions {
  /** Whether each instruction is followed by its place in the input. The default is true. */
  readonly origins?: boolean;
}

const bytesPerLine = 32;
const originColumn = 56;

function printData({ size, segments, relocations }: Data): string {
  const lines = [`data size=${size} {`];
  for (const { offset, size, bytes, writable } of segments) {
    lines.push(`  segment offset=${offset} size=${size}${writable ? " writable" : ""}`);
    for (let start = 0; start < bytes.length; start += bytesPerLine) {
      const digits = Array.from(bytes.subarray(start, start + bytesPerLine), (x) => x.toString(16).padStart(2, "0"));
      lines.push(`    bytes ${digits.join("")}`);
    }
  }
  for (const { offset, target } of relocations) lines.push(`  relocation offset=${offset} target=${target}`);
  return `${lines.join("\n")}\n}\n`;
}

function kernelFields(record: Kernel): string {
  const plain = kernel({ argumentBytes: endOfArguments(record.arguments) });
  const fields = kernelNumbers.filter((key) => record[key] !== plain[key]).map((key) => ` ${key}=${record[key]}`);
  if (record.block !== null) fields.push(` block=${record.block.join(",")}`);
  if (record.lockstep) fields.push(" lockstep");
  if (record.stage !== undefined) {
    const { kind, types, earlyTests, dualSource } = record.stage;
    fields.push(` stage=${kind}`, types.length === 0 ? "" : ` types=${types}`);
    fields.push(earlyTests ? " earlyTests" : "", dualSource ? " dualSource" : "");
  }
  return fields.join("");
}

function printRegisters({ convention, stage, results, flush32, flush64, ...pixel }: RegisterInterface): string {
  return [
    `  registers ${convention}`,
    stage && `stage=${stage}`,
    results.length > 0 && `results=${results}`,
    `flush32=${flush32} flush64=${flush64}`,
    pixel.pixelInputs !== undefined && `pixelInputs=${pixel.pixelInputs}`,
    pixel.facesByBit && "facesByBit",
    pixel.wholeQuads && "wholeQuads",
  ].filter((word) => word).join(" ");
}

function printArgument({ holds, offset, bytes, value }: ArgumentField): string {
  return `  argument ${holds} offset=${offset} bytes=${bytes}${value === undefined ? "" : ` value=${value}`}`;
}

function printHeader(fn: Fn): string {
  const name = `@${spellName(fn.name)}`;
  if (fn.kernel !== null) return `kernel ${name}${kernelFields(fn.kernel)}`;
  const params = fn.params.map(({ type }, i) => (fn.blocks.length === 0 ? "" : `%${i}: `) + typeNames[type]);
  return `function ${name}(${params.join(", ")})${fn.result === Type.void ? "" : ` -> ${typeNames[fn.result]}`}`;
}

function printFunction(fn: Fn, module: Module, origins: boolean): string {
  if (fn.blocks.length === 0) return `${printHeader(fn)}\n`;
  const bodies = fn.blocks.map(instructionsOf), numbers = new Int32Array(fn.idLimit).fill(-1);
  let count = 0;
  for (const values of [fn.params, ...bodies]) {
    for (const value of values) if (value.type !== Type.void) numbers[value.id] = count++;
  }
  const around: Surroundings = {
    module,
    name: (value) => fn.owns(value) ? numbers[value.id] : `?${value.id}`,
    precedes: (value, inst) => numbers[value.id] < numbers[inst.id],
  };
  const lines = [`${printHeader(fn)} {`, ...(fn.kernel?.arguments.map(printArgument) ?? [])];
  if (fn.kernel?.registers !== undefined) lines.push(printRegisters(fn.kernel.registers));
  if (fn.kernel?.resources !== undefined) {
    for (const line of printPlan(fn.kernel.resources)) {
      lines.push(`  ${line}`);
    }
  }
  // Neighbours mostly share an origin, and describing one may mean disassembling.
  let origin = -1, note = "";
  bodies.forEach((body, id) => {
    lines.push(`^${id}:`);
    for (const inst of body) {
      if (origins && inst.origin !== origin) {
        const place = (origin = inst.origin) < 0 ? null : module.origins(origin, fn);
        note = place === null ? "" : ` at ${JSON.stringify(place.where)} ${JSON.stringify(place.text)}`;
      }
      const line = `  ${printInstruction(inst, around)}`;
      lines.push(note === "" ? line : line.padEnd(originColumn) + note);
    }
  });
  return `${lines.join("\n")}\n}\n`;
}

/**
 * A module as text. Values are numbered in the order of their lines, so equal modules print alike. A general module
 * prints as LLVM IR.
 */
export function printModule(module: Module, { origins = true }: PrintOptions = {}): string {
  if (module.detail !== undefined) return printGeneralModule(module);
  const parts = module.functions.map((fn) => printFunction(fn, module, origins));
  if (module.data !== null) parts.unshift(printData(module.data));
  return parts.join("\n");
}

/**
 * One instruction on one line, with values and blocks named by their ids or, in a general function, as in the source.
 * Without the module, a callee shows as its index.
 */
export function printInst(inst: Inst, module?: Module): string {
  const general = inst.op.general || (inst.block === null ? inst.detail : inst.block.fn.detail) !== null;
  if (general) return printGeneralInst(inst, quoting(module)).replace(/\n */g, " ");
  return printInstruction(inst, { module, name: (value) => value.id, precedes: () => true });
}
