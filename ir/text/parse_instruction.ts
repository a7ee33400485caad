/** Reads one instruction's line, leaving its names unresolved. */
import { updates } from "../atomics.ts";
import { type ImageFields, imageImm, imageRoles, maxBindings, takesSampler } from "../graphics/images.ts";
import { access, alignments, type Space, spaceNames } from "../memory.ts";
import type { Place } from "../module.ts";
import type { OpInfo } from "../op_info.ts";
import { Op, ops } from "../ops.ts";
import { Type, typeNames } from "../types.ts";
import { plainType } from "./literal.ts";
import { type Located, quoted, type Scanner } from "./scanner.ts";
import { attributeWords, flushNames, roundNames } from "./vocabulary.ts";

/** A mention of a block or a function. */
export interface Reference extends Located {
  readonly name: string;
}

/** An operand as it is written: a value's name, or a literal. */
export interface WrittenOperand extends Located {
  readonly word: string;
  readonly literal: boolean;
  /** A literal's stated type; otherwise void. */
  readonly type: Type;
}

/** An instruction as it is written. */
export interface WrittenInst extends Located {
  readonly op: OpInfo;
  readonly name: string | null;
  /** Its stated type; otherwise void. */
  readonly type: Type;
  operands: WrittenOperand[];
  /** A terminator's targets, the blocks that a phi's operands go with, or a callee. */
  references: Reference[];
  imm: number;
  /** For an access, all but the alignment, whose default depends on the type. */
  aux: number;
  /** The stated alignment; otherwise 0. */
  alignment: number;
  place: Place | null;
}

const opsByName = new Map(ops.filter((op) => !op.floating).map((op) => [op.name, op]));
const valueTypeNames = typeNames.slice(1);
const updateNames = updates.map((update) => update.name);
const alignmentWords = alignments.map(String);

/** Takes the name of a type that a value can have. */
export function parseType(s: Scanner): Type {
  return s.choice(valueTypeNames, "a type") + 1 as Type;
}

/** Takes `(a, b, ...)`. */
export function parseList(s: Scanner, parseItem: () => void): void {
  s.expect("(");
  if (s.accept(")")) return;
  do parseItem(); while (s.accept(","));
  s.expect(")");
}

function parseOperand(s: Scanner): WrittenOperand {
  const { at } = s;
  if (s.token[0] === "%") return { at, word: s.name("%", "a value"), literal: false, type: Type.void };
  if (plainType(s.token) === Type.void) s.expected("a value or a constant");
  return { at, word: s.take(), literal: true, type: s.accept(":") ? parseType(s) : Type.void };
}

function parseLabel(s: Scanner): Reference {
  return { at: s.at, name: s.name("^", "a block") };
}

function parsePhi(s: Scanner, { operands, references }: WrittenInst): void {
  if (s.atLineEnd || s.token === "at") return;
  do {
    s.expect("[");
    operands.push(parseOperand(s));
    s.expect(",");
    references.push(parseLabel(s));
    s.expect("]");
  } while (s.accept(","));
}

function parseAccess(s: Scanner, inst: WrittenInst): void {
  const update = inst.op.attribute === "atomic" ? s.choice(updateNames, "an atomic update") : 0;
  const space = s.choice(spaceNames, "a memory space") as Space;
  inst.operands.push(parseOperand(s));
  if (s.accept("+") || s.token[0] === "-") {
    const { at } = s;
    inst.imm = s.integer();
    if (inst.imm !== (inst.imm | 0)) s.fail("the offset does not fit a signed 32-bit integer", { at });
  }
  while (inst.operands.length < inst.op.operands.length - 1) {
    s.expect(",");
    inst.operands.push(parseOperand(s));
  }
  let volatile = s.accept("volatile");
  if (s.accept("align")) {
    s.expect("=");
    inst.alignment = alignments[s.choice(alignmentWords, "an alignment")];
    volatile ||= s.accept("volatile");
  }
  inst.aux = access(space, 1, volatile, update);
}

function parsePlain(s: Scanner, inst: WrittenInst): void {
  const { op, operands, references } = inst, count = op.operands.length - +op.guarded;
  for (let i = 0; i < count + Math.max(op.successors, 0); i++) {
    if (i > 0) s.expect(",");
    if (i < count) operands.push(parseOperand(s));
    else references.push(parseLabel(s));
  }
  if (op.attribute === "flush" && s.accept("flush")) {
    s.expect("=");
    inst.imm = s.choice(flushNames, "what to flush");
  }
  if (op.attribute === "flush" && s.accept("round")) {
    s.expect("=");
    inst.imm |= s.choice(roundNames, "a way to round") << 2;
  }
}

/** Takes `name=number`, where the number is below `limit`. One that is left out is 0. */
function parseImageField(s: Scanner, name: keyof ImageFields, limit: number): number {
  if (!s.accept(name)) return 0;
  s.expect("=");
  const { at } = s, value = s.integer();
  return value >= 0 && value < limit ? value : s.fail(`\`${name}\` must be from 0 to ${limit - 1}`, { at });
}

function parseImage(s: Scanner, inst: WrittenInst): void {
  const { op } = inst, byRole: WrittenOperand[] = [];
  inst.imm = imageImm({
    update: op === Op.imageAtomic ? s.choice(updateNames, "an atomic update") : 0,
    image: parseImageField(s, "image", maxBindings),
    sampler: takesSampler(op) ? parseImageField(s, "sampler", maxBindings) : 0,
    channel: op === Op.gather ? parseImageField(s, "channel", 4) : 0,
    component: op.writes ? 0 : parseImageField(s, "component", 4),
  });
  while (!s.atLineEnd && s.token !== "if" && s.token !== "at") {
    if (imageRoles.indexOf(s.token) in byRole) s.fail(`${quoted(s.token)} is given twice`);
    const role = s.choice(imageRoles, "an operand's name");
    s.expect("=");
    byRole[role] = parseOperand(s);
    inst.aux |= 1 << role;
  }
  inst.operands.push(...byRole.filter((operand) => operand !== undefined));
}

function parseChoices(s: Scanner, inst: WrittenInst): void {
  let scale = 1;
  for (const words of inst.op.choices) {
    if (words.length > 64 && inst.op.variadic && !words.includes(s.token)) s.expected("the name of an instruction");
    if (words.length > 64 && !words.includes(s.token)) s.expected(`a slot, from ${words[0]} to ${words.at(-1)}`);
    inst.imm += scale * s.choice(words, "a word");
    scale *= words.length;
  }
  if (!inst.op.variadic) return parsePlain(s, inst);
  do inst.operands.push(parseOperand(s)); while (s.accept(","));
}

function parseAfterOp(s: Scanner, inst: WrittenInst): void {
  const { op, operands } = inst;
  if (op.attribute === "access" || op.attribute === "atomic") {
    parseAccess(s, inst);
  } else if (op.attribute === "axis" || op.attribute === "scope") {
    inst.imm = s.choice(attributeWords[op.attribute], `the ${op.attribute}`);
  } else if (op.attribute === "choice") {
    parseChoices(s, inst);
  } else if (op.attribute === "image") {
    parseImage(s, inst);
  } else if (op.attribute === "index") {
    inst.imm = s.integer();
    parsePlain(s, inst);
  } else if (op.attribute === "extent") {
    inst.imm = s.integer();
    s.expect("align");
    s.expect("=");
    inst.aux = s.integer();
  } else if (op.attribute === "callee") {
    inst.references.push({ at: s.at, name: s.name("@", "a function") });
    parseList(s, () => operands.push(parseOperand(s)));
  } else if (op === Op.phi) {
    parsePhi(s, inst);
  } else if (op === Op.return) {
    if (!s.atLineEnd && s.token !== "at") operands.push(parseOperand(s));
  } else parsePlain(s, inst);
}

/** Takes an instruction, up to the end of its line. */
export function parseInstruction(s: Scanner): WrittenInst {
  const { at } = s, name = s.token[0] === "%" ? s.name("%", "a value") : null;
  const type = name !== null && s.accept(":") ? parseType(s) : Type.void;
  if (name !== null) s.expect("=");
  const op = opsByName.get(s.token);
  if (op === undefined) return /^\w/.test(s.token) ? s.fail(`${quoted(s.token)} is not an op`) : s.expected("an op");
  s.take();
  const inst: WrittenInst = {
    at,
    op,
    name,
    type,
    operands: [],
    references: [],
    imm: 0,
    aux: 0,
    alignment: 0,
    place: null,
  };
  parseAfterOp(s, inst);
  if (op.guarded) {
    inst.operands.unshift(s.accept("if") ? parseOperand(s) : { at, word: "true", literal: true, type: Type.void });
  }
  if (s.accept("at")) inst.place = { where: s.string(), text: s.string() };
  // An array that has grown keeps room for 16 more items, which would double the memory that a module's lines take.
  inst.operands = inst.operands.slice();
  inst.references = inst.references.slice();
  return inst;
}
