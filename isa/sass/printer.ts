/** SASS as text, in the usual mnemonics. */
import type { Decoder } from "./decoder.ts";
import { type Instruction, Kind, type Operand, PT, RZ, type Slot, URZ } from "./instruction.ts";
import type { OperandField } from "./row.ts";
import { specialRegisterName } from "./special_registers.ts";

const scratch = new DataView(new ArrayBuffer(8));

/** A number in hexadecimal, with its sign in front. */
export function hex(value: number): string {
  return `${value < 0 ? "-" : ""}0x${Math.abs(value).toString(16)}`;
}

/** The shortest decimal that `round` takes back to `x`. A NaN is printed as its bits, which a decimal would lose. */
function decimal(x: number, bits: number, round: (x: number) => number): string {
  if (Number.isNaN(x)) return hex(bits >>> 0);
  if (!Number.isFinite(x)) return x > 0 ? "+INF" : "-INF";
  let digits = 1;
  while (round(Number(x.toPrecision(digits))) !== x) digits++;
  return Object.is(x, -0) ? "-0" : String(Number(x.toPrecision(digits)));
}

function half(bits: number): string {
  const exponent = bits >> 10 & 31, fraction = bits & 1023;
  const size = exponent === 31
    ? (fraction === 0 ? Infinity : NaN)
    : (exponent === 0 ? fraction : 1024 + fraction) * 2 ** (Math.max(exponent, 1) - 25);
  return decimal(bits & 0x8000 ? -size : size, bits, (x) => x);
}

function immediateText(value: number, { format, signed }: OperandField): string {
  if (format === undefined) return hex(signed ? value : value >>> 0);
  if (format === "f16x2") return `${half(value >>> 16)}, ${half(value & 0xffff)}`;
  scratch.setInt32(0, value);
  return format === "f32"
    ? decimal(scratch.getFloat32(0), value, Math.fround)
    : decimal(scratch.getFloat64(0), value, (x) => x);
}

const registerName = (index: number): string => index === RZ ? "RZ" : `R${index}`;
const uniformName = (index: number): string => index === URZ ? "URZ" : `UR${index}`;

function sum(terms: readonly string[], offset: number): string {
  return [...terms, ...offset !== 0 || terms.length === 0 ? [hex(offset)] : []].join("+");
}

function bare(operand: Operand, field: OperandField, part: string): string {
  const { index, value, uniform } = operand;
  switch (operand.kind) {
    case Kind.register:
      return registerName(index);
    case Kind.uniform:
      return uniformName(index);
    case Kind.predicate:
    case Kind.uniformPredicate:
      return `${operand.kind === Kind.predicate ? "P" : "UP"}${index === PT ? "T" : index}`;
    case Kind.immediate:
      return immediateText(value, field);
    case Kind.constant: {
      const bank = operand.bank < 0 ? `cx[${uniformName(uniform)}]` : `c[${hex(operand.bank)}]`;
      return `${bank}[${sum(index === RZ ? [] : [registerName(index)], value)}]`;
    }
    case Kind.address: {
      const terms = field.uniform === undefined ? [] : [uniformName(uniform)];
      if (index !== RZ || part !== "" || (value === 0 && terms.length === 0)) terms.unshift(registerName(index) + part);
      return `[${sum(terms, value)}]`;
    }
    case Kind.attribute:
      return `a[${sum(index === RZ ? [] : [registerName(index)], value)}]`;
    case Kind.special:
      return specialRegisterName(index);
    case Kind.barrier:
      return `B${index}`;
    default:
      return operand.kind === Kind.target ? hex(value) : operand.part;
  }
}

function operandText(operand: Operand, field: OperandField): string {
  const { kind } = operand, part = operand.part === "" || operand.part === field.part?.quiet ? "" : `.${operand.part}`;
  const text = bare(operand, field, part), isPredicate = kind === Kind.predicate || kind === Kind.uniformPredicate;
  const prefix = (operand.negated ? "-" : "") + (operand.inverted ? (isPredicate ? "!" : "~") : "");
  return prefix + (operand.absolute ? `|${text}|` : text) + (kind === Kind.address || kind === Kind.word ? "" : part);
}

/** Whether an operand holds what leaving it out stands for: PT, RZ, zero or the quiet word. */
function isImplied(instruction: Instruction, operand: Operand, field: OperandField): boolean {
  const { optional } = field;
  if (optional !== true) return optional !== undefined && !instruction.has(optional);
  if (operand.kind === Kind.word) return operand.part === field.part!.quiet;
  if (operand.kind === Kind.predicate || operand.kind === Kind.uniformPredicate) return operand.isTrue;
  return operand.index === (operand.kind === Kind.uniform ? URZ : RZ) && operand.value === 0;
}

/** One instruction, without the `;`. */
export function printInstruction(instruction: Instruction): string {
  const { row, guard } = instruction;
  if (row === null) return "INVALID";
  const modifiers = instruction.modifiers.filter((name, n) => name !== "" && name !== row.modifiers[n].quiet);
  const fields = Object.entries(row.operands) as [Slot, OperandField][];
  const implied = fields.map(([slot, field]) => isImplied(instruction, instruction[slot], field));
  // The first of two results cannot be left out unless the second is.
  const second = fields.findIndex(([slot]) => slot === "q");
  if (second > 0 && !implied[second]) implied[second - 1] = false;
  const operands = fields.flatMap(([slot, field], n) => implied[n] ? [] : [operandText(instruction[slot], field)]);
  const prefix = guard.kind === Kind.none ? "" : `@${operandText(guard, { kind: guard.kind })} `;
  return `${prefix}${[row.name, ...modifiers].join(".")} ${operands.join(", ")}`.trimEnd();
}

/** The bits of the instruction at an address, as one number in hexadecimal. */
export function encodingAt({ encoding }: Decoder, words: Int32Array, address: number): string {
  const own = Array.from(words.subarray(address >>> 2, address + encoding.bytes >>> 2));
  return `0x${own.reverse().map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("")}`;
}

/** All of some code, a line for each instruction or scheduling word. */
export function listCode(decoder: Decoder, words: Int32Array): string {
  const { bytes } = decoder.encoding, lines: string[] = [];
  for (let address = 0; address < words.length * 4; address += bytes) {
    const instruction = decoder.aligned(address) === address && address + bytes <= words.length * 4
      ? decoder.decode(words, address)
      : null;
    const text = instruction === null ? "" : `${printInstruction(instruction)} ;`;
    const remark = instruction?.invalid ? ` // ${instruction.invalid}` : "";
    const place = address.toString(16).padStart(4, "0");
    lines.push(`/*${place}*/  ${text.padEnd(60)} /* ${encodingAt(decoder, words, address)} */${remark}\n`);
  }
  return lines.join("");
}
