/** Turns SASS text into code by the decoder's own tables, so that tests of meaning and of control flow can be read. */
import { Decoder, type Encoding } from "../../../isa/sass/decoder.ts";
import { Kind, PT, RZ, URZ } from "../../../isa/sass/instruction.ts";
import type { Bits, Choice, OperandField, Row } from "../../../isa/sass/row.ts";
import { specialRegisterName } from "../../../isa/sass/special_registers.ts";

/** A value in its place, or null if it does not fit. */
function placed(bits: Bits, value: number, signed = false): bigint | null {
  const width = bits.reduce((sum, n, at) => at % 2 ? sum + n : sum, 0);
  if (!Number.isInteger(value) || value < (signed || width === 32 ? -(2 ** (width - 1)) : 0)) return null;
  if (value >= 2 ** (signed && width !== 32 ? width - 1 : width)) return null;
  let word = 0n, rest = BigInt.asUintN(width, BigInt(value));
  for (let n = 0; n < bits.length; rest >>= BigInt(bits[n + 1]), n += 2) {
    const piece = BigInt.asUintN(bits[n + 1], rest);
    if (bits[n] >= 0) word |= piece << BigInt(bits[n]);
    else if (piece !== 0n) return null;
  }
  return word;
}

const all = (...parts: (bigint | null)[]) => parts.reduce((x, y) => x === null || y === null ? null : x | y, 0n);
const numberOf = (text: string) => text[0] === "-" ? -Number(text.slice(1)) : Number(text);
const field = (bits: Bits | undefined, value: number, none: number) =>
  bits ? placed(bits, value) : value === none ? 0n : null;
const bit = (position: number | undefined, set: boolean) =>
  field(position === undefined ? undefined : [position, 1], +set, 0);

function named(choice: Choice | undefined, name: string): bigint | null {
  if (choice === undefined) return name === "" ? 0n : null;
  const value = choice.names.indexOf(name || choice.quiet);
  return value < 0 ? null : placed(choice.bits, value);
}

function modifiersOf([choice, ...rest]: readonly Choice[], text: string): bigint | null {
  if (choice === undefined) return text === "" ? 0n : null;
  const names = choice.names.filter((name) => name && `${text}.`.startsWith(`.${name}.`));
  for (const name of [...names, ""]) {
    const word = all(named(choice, name!), modifiersOf(rest, name ? text.slice(name.length + 1) : text));
    if (word !== null) return word;
  }
  return null;
}

/** A float is written as its bits, or for f32 and f64 with a point. */
function immediateOf({ format }: OperandField, text: string): number {
  if (!/^-?\d+\.\d+$/.test(text)) return /^-?(0x[\da-f]+|\d+)$/.test(text) ? numberOf(text) : NaN;
  if (format === "f32") return new Uint32Array(Float32Array.of(+text).buffer)[0];
  return format === "f64" ? new Uint32Array(Float64Array.of(+text).buffer)[1] : NaN;
}

function indexOf(text: string, prefix: string, zero: number): number {
  const match = new RegExp(`^${prefix}(\\d+|Z|T)$`).exec(text);
  return match === null ? NaN : /\d/.test(match[1]) ? Number(match[1]) : zero;
}

function sumOf(f: OperandField, text: string, handle?: string): bigint | null {
  let index = RZ,
    uniform = handle === undefined ? URZ : indexOf(handle, "UR", URZ),
    offset = 0,
    part = "",
    hasUniform = !!handle;
  for (const term of text.split("+")) {
    if (term[0] === "R") index = indexOf(term.split(".")[0], "R", RZ), part = term.split(".")[1] ?? "";
    else if (term[0] === "U") uniform = indexOf(term, "UR", URZ), hasUniform = true;
    else offset = numberOf(term);
  }
  if (hasUniform !== (f.uniform !== undefined)) return null;
  const scale = f.kind === Kind.address ? named(f.part, part) : 0n;
  return all(field(f.index, index, RZ), field(f.uniform, uniform, URZ), placed(f.value!, offset, f.signed), scale);
}

function operandOf(f: OperandField, text: string, next: number): bigint | null {
  if (f.kind === Kind.word) return named(f.part, text);
  if (f.kind === Kind.immediate) return placed(f.value!, immediateOf(f, text), f.signed);
  if (f.kind === Kind.target) return placed(f.value!, numberOf(text) - (f.signed ? next : 0), f.signed);
  if (f.kind === Kind.address) return text[0] === "[" ? sumOf(f, text.slice(1, -1)) : null;
  if (f.kind === Kind.attribute) return text.startsWith("a[") ? sumOf(f, text.slice(2, -1)) : null;
  if (f.kind === Kind.special) {
    return placed(f.index!, Array.from({ length: 256 }, (_, n) => specialRegisterName(n)).indexOf(text));
  }
  const [, sign, bar, body, part = ""] = /^([-~!]?)(\|?)(.*?)\|?(?:\.(\w+))?$/.exec(text)!;
  const modifiers = all(bit(f.negated ?? f.inverted, sign !== ""), bit(f.absolute, bar !== ""), named(f.part, part));
  if (f.kind === Kind.constant) {
    const [, file, bank, sum] = /^(cx?)\[(\w+)\]\[(.*)\]$/.exec(body) ?? [];
    if (file !== (f.bank ? "c" : "cx")) return null;
    return f.bank ? all(modifiers, placed(f.bank, Number(bank)), sumOf(f, sum)) : all(modifiers, sumOf(f, sum, bank));
  }
  const files = {
    [Kind.register]: ["R", RZ],
    [Kind.uniform]: ["UR", URZ],
    [Kind.predicate]: ["P", PT],
    [Kind.uniformPredicate]: ["UP", PT],
  };
  const index = indexOf(body, ...files[f.kind] ?? ["B", NaN]);
  return all(modifiers, placed(f.index!, f.reversed ? PT - index : index));
}

function implied(f: OperandField): bigint | null {
  if (f.kind === Kind.word) return named(f.part, "");
  const zero = f.kind === Kind.uniform ? URZ : f.kind === Kind.predicate || f.kind === Kind.uniformPredicate ? PT : RZ;
  return f.index === undefined || f.reversed ? 0n : placed(f.index, zero);
}

function operandsOf([f, ...rest]: OperandField[], texts: string[], next: number): bigint | null {
  if (f === undefined) return texts.length === 0 ? 0n : null;
  const first = texts.length === 0 ? null : operandOf(f, texts[0], next);
  const written = first === null ? null : all(first, operandsOf(rest, texts.slice(1), next));
  return written ?? (f.optional ? all(implied(f), operandsOf(rest, texts, next)) : null);
}

/** The word of one instruction at an address. */
export function encode({ rows, encoding }: Decoder, line: string, address = 0): bigint {
  const [, guard, name, modifiers, operands] = /^(?:@(\S+) )?(\w+)(\S*) ?(.*)$/.exec(line)!;
  const wordOf = (row: Row): bigint | null => {
    const chosen = modifiersOf(row.modifiers, modifiers),
      guardField = row.guard === undefined ? encoding.guard : row.guard;
    if (chosen === null) return null;
    const fixed = row.fixed.flatMap((at, n) => n % 3 ? [] : [BigInt(row.fixed[n + 2]) << BigInt(at)]);
    const guarded = guardField === null ? 0n : guard ? operandOf(guardField, guard, 0) : implied(guardField);
    const texts = operands === "" ? [] : operands.split(/, */);
    return all(...fixed, chosen, guarded, operandsOf(Object.values(row.operands), texts, address + encoding.bytes));
  };
  for (const row of rows) {
    const word = row.name === name ? wordOf(row) : null;
    if (word !== null) return word;
  }
  throw new Error(`no form of ${name} fits \`${line}\``);
}

const decoders = new Map<number, Decoder>();

/** The decoder of an architecture, made once. */
export function decoderOf(encoding: Encoding, sm: number): Decoder {
  return decoders.get(sm) ?? decoders.set(sm, new Decoder(encoding, sm)).get(sm)!;
}

/** Instructions are apart by lines or `;`. `name:` is a label, `$name` its address, and `.word 0x...` raw bits. */
export function assemble(decoder: Decoder, text: string): { bytes: Uint8Array; labels: Record<string, number> } {
  const { bytes: size } = decoder.encoding, labels: Record<string, number> = {}, lines: [string, number][] = [];
  let address = 0;
  for (const line of text.replaceAll(":", ":;").split(/[;\n]/).map((part) => part.trim()).filter(Boolean)) {
    address = decoder.aligned(address);
    if (line.endsWith(":")) labels[line.slice(0, -1)] = address;
    else lines.push([line, (address += size) - size]);
  }
  const words = new BigUint64Array(address / 8), known = new Map<string, bigint>();
  for (const [line, at] of lines) {
    const resolved = line.replace(/\$(\w+)/g, (_, label) => String(labels[label]));
    const word = known.get(line) ?? (line.startsWith(".word") ? BigInt(line.slice(6)) : encode(decoder, resolved, at));
    if (!/^(@\S+ )?(BR|BSSY|CAL|RET)|\$/.test(line)) known.set(line, word);
    for (let n = 0; n < size / 8; n++) words[at / 8 + n] = word >> BigInt(64 * n);
  }
  return { bytes: new Uint8Array(words.buffer), labels };
}
