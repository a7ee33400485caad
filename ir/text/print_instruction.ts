/** Prints one instruction. Messages quote broken IR, so nothing here counts on the verifier's rules. */
import { updateOf, updates } from "../atomics.ts";
import type { Block } from "../block.ts";
import { checkedOperand } from "../checks/violation.ts";
import { imageFields, imageRoles, takesSampler } from "../graphics/images.ts";
import type { Inst } from "../instruction.ts";
import { alignmentOf, isVolatile, spaceNames, spaceOf } from "../memory.ts";
import type { Module } from "../module.ts";
import { Op } from "../ops.ts";
import { maskType, Type, typeNames } from "../types.ts";
import { plainType, printLiteral } from "./literal.ts";
import { attributeWords, choiceWords, dictatedType, flushNames, naturalAlignment } from "./vocabulary.ts";
import { roundNames, spellName } from "./vocabulary.ts";

/** What the printer of an instruction needs to know about the text around it. */
export interface Surroundings {
  readonly module: Module | undefined;
  /** What follows the `%` of a value. */
  name(value: Inst): number | string;
  /** Whether a value's definition is printed before an instruction. */
  precedes(value: Inst, inst: Inst): boolean;
}

type Operands = readonly (Inst | null)[];

const isLiteral = (value: Inst): boolean => value.op === Op.const || value.op === Op.undef;
const label = (block: Block | undefined): string => `^${block?.id ?? "?"}`;

/** Whether the parser would give the instruction its type unaided. */
function isTypeEvident(inst: Inst, operands: Operands, around: Surroundings): boolean {
  const { op, type } = inst;
  if (op === Op.call) return type === around.module?.functions[inst.imm]?.result;
  if (op.result === "mask") return type === maskType(inst.block?.fn.kernel?.waveSize ?? 32);
  if (op.result !== "T") return type === op.result;
  let evident = false;
  for (let i = 0; i < op.operands.length; i++) {
    const value = operands[i];
    if (op.operands[i] !== "T" || !value) continue;
    if (value.type !== type) return false;
    evident ||= !isLiteral(value) && around.precedes(value, inst);
  }
  return evident;
}

/** The type that the parser would give a literal at this position; void if it would go by the literal's look. */
function expectedType(inst: Inst, operands: Operands, index: number, module: Module | undefined): Type {
  const { op } = inst, rule = op.operands[index];
  if (op === Op.call) return module?.functions[inst.imm]?.params[index]?.type ?? Type.void;
  if (op === Op.return) return inst.block?.fn.result ?? Type.void;
  if (op === Op.phi || (rule === "T" && op.result === "T")) return inst.type;
  if (rule !== "T") return dictatedType(rule, inst.aux);
  const peer = operands.find((value, i) => op.operands[i] === "T" && value !== null && !isLiteral(value));
  return peer?.type ?? Type.void;
}

function spellOperands(inst: Inst, operands: Operands, around: Surroundings): string[] {
  return operands.map((value, i) => {
    if (value === null) return "?";
    if (!isLiteral(value)) return `%${around.name(value)}`;
    const word = printLiteral(value), expected = expectedType(inst, operands, i, around.module);
    const evident = value.type === (expected === Type.void ? plainType(word) : expected);
    return evident ? word : `${word}:${typeNames[value.type]}`;
  });
}

/** Sorted by block, so that the text does not depend on the order in which the edges were made. */
function phiOperands(phi: Inst, words: string[]): string {
  const sources = phi.block?.predecessors ?? [];
  return words.map((_, i) => i).sort((i, j) => sources[i]?.id - sources[j]?.id)
    .map((i) => `[${words[i]}, ${label(sources[i])}]`).join(", ");
}

function accessOperands(inst: Inst, operands: Operands, [address, ...values]: string[]): string {
  const { op, imm, aux } = inst, type = op.result === "T" ? inst.type : operands[2]?.type ?? Type.void;
  const update = op.attribute === "atomic" ? `${updateOf(aux)?.name ?? "?"} ` : "";
  const offset = imm === 0 ? "" : imm > 0 ? ` + ${imm}` : ` - ${-imm}`;
  const alignment = alignmentOf(aux) === naturalAlignment(type) ? "" : ` align=${alignmentOf(aux)}`;
  const rest = [`${address ?? "?"}${offset}`, ...values].join(", ");
  return `${update}${spaceNames[spaceOf(aux)] ?? "?"} ${rest}${alignment}${isVolatile(aux) ? " volatile" : ""}`;
}

function imageOperands({ op, imm, aux }: Inst, words: string[]): string {
  const { image, sampler, component, channel, update } = imageFields(imm);
  const roles = imageRoles.filter((_, bit) => aux >> bit & 1);
  return [
    op === Op.imageAtomic ? `${updates[update]?.name ?? "?"} image=${image}` : `image=${image}`,
    ...takesSampler(op) ? [`sampler=${sampler}`] : [],
    ...op === Op.gather ? [`channel=${channel}`] : [],
    ...op.writes ? [] : [`component=${component}`],
    ...words.map((word, i) => `${roles[i] ?? "?"}=${word}`),
  ].join(" ");
}

function afterOp(inst: Inst, operands: Operands, words: string[], module: Module | undefined): string {
  const { op, imm } = inst;
  switch (op.attribute) {
    case "access":
    case "atomic":
      return accessOperands(inst, operands, words);
    case "axis":
    case "scope":
      return attributeWords[op.attribute][imm] ?? "?";
    case "callee": {
      const callee = module?.functions[imm];
      return `@${callee === undefined ? `#${imm}` : spellName(callee.name)}(${words.join(", ")})`;
    }
    case "flush":
      return words.join(", ") + (imm & 3 ? ` flush=${flushNames[imm & 3]}` : "") +
        (imm >> 2 ? ` round=${roundNames[imm >> 2] ?? "?"}` : "");
    case "extent":
      return `${imm} align=${inst.aux}`;
    case "bits":
      return printLiteral(inst);
    case "choice":
      return [...choiceWords(op, imm), ...words.length > 0 ? [words.join(", ")] : []].join(" ");
    case "image":
      return imageOperands(inst, words);
    case "index":
    case "position":
      return [imm, ...words].join(" ");
    case "none":
      if (op === Op.phi) return phiOperands(inst, words);
      for (let i = 0; i < op.successors; i++) words.push(label(inst.block?.successors[i]));
      return words.join(", ");
  }
}

/** An instruction's line, without indentation or origin. */
export function printInstruction(inst: Inst, around: Surroundings): string {
  const { op, type } = inst, operands: (Inst | null)[] = [];
  for (let i = 0; i < inst.operandCount; i++) operands.push(checkedOperand(inst, i));
  const words = spellOperands(inst, operands, around), guard = op.guarded ? words.shift() ?? "?" : "true";
  const rest = afterOp(inst, operands, words, around.module);
  const text = op.name + (rest === "" ? "" : ` ${rest}`) + (guard === "true" ? "" : ` if ${guard}`);
  if (type === Type.void) return text;
  return `%${around.name(inst)}${isTypeEvident(inst, operands, around) ? "" : `: ${typeNames[type]}`} = ${text}`;
}
