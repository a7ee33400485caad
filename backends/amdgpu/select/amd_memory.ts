/** The image and buffer instructions. */
import { type AmdCall, amdCallOf, AmdFlag, isCoherentPolicy, resultsOf } from "../../../ir/graphics/amd/calls.ts";
import { channelsOf } from "../../../ir/graphics/amd/image_use.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { formatsOf } from "../../../isa/amd/formats.ts";
import { generations } from "../../../isa/amd/generation.ts";
import { addressGroups } from "../../../isa/amd/image_operands.ts";
import { CacheScope, Flag } from "../../../isa/amd/instruction.ts";
import { isInlineInteger, NONE, NULL } from "../../../isa/amd/operand.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { Drain, type MachineInst } from "../mir/instruction.ts";
import { File, part } from "../mir/operand.ts";
import { isConstant, ZERO } from "./builder.ts";
import { drain } from "./ordering.ts";
import type { Selector } from "./selector.ts";

/** The values of `dim` that have a layer or a face. */
const layeredDims = [3, 4, 5, 7];
/** The highest bit of a cache policy. */
const volatileBit = 1 << 31;
const mostImmediate = 4095;

/** One instruction being selected. */
export class Selection {
  readonly call: AmdCall;
  /** The results that something uses. */
  readonly results: readonly Inst[];

  constructor(readonly s: Selector, readonly inst: Inst) {
    this.call = amdCallOf(inst);
    this.results = resultsOf(inst);
  }

  refuse(what: string): never {
    throw new Refusal({ inst: this.inst, message: `${this.s.program.target.name} has no ${what}` });
  }

  /** An instruction that is in no list yet. */
  make(meaning: string): MachineInst {
    return this.s.program.target.has(meaning) ? this.s.make(meaning) : this.refuse(`\`${meaning}\``);
  }

  words(values: readonly Inst[]): number[] {
    return values.map((value) => this.s.low(value));
  }

  /** A descriptor in consecutive scalar registers. */
  descriptor(values: readonly Inst[]): number {
    return this.s.scalarTuple(this.words(values));
  }

  /** Appends an instruction, and defines the results by the word of its `dst` that each is. */
  finish(made: MachineInst, file: File, dwords: number, wordOf = (result: number): number => result): void {
    const { s } = this;
    s.list.push(made);
    if (dwords === 0) return;
    const register = s.defineResult(made, file, dwords);
    for (const result of this.results) s.define(result, part(register, wordOf(result.imm)));
  }
}

/** A policy's bits are glc, slc and dlc before gfx12, and from then on a hint and a scope. */
function setPolicy({ s, call: { detail, generation, name }, results }: Selection, made: MachineInst): void {
  const isAtomic = name.includes("atomic"), isVolatile = (detail & volatileBit) !== 0, isLoad = made.data === NONE;
  const hasScope = (generation || s.major) >= 12, returns = isAtomic && results.length > 0;
  const isCoherent = isVolatile || (hasScope ? detail >> 3 & 3 : detail & 5) !== 0;
  if (s.major >= 12) {
    made.scope = isVolatile
      ? CacheScope.SYS
      : hasScope
      ? detail >> 3 & 3
      : isCoherent || isAtomic
      ? CacheScope.DEV
      : CacheScope.CU;
    made.hint = isAtomic ? (hasScope ? detail & 6 : 0) | +returns : hasScope ? detail & 7 : 0;
    return;
  }
  const own = hasScope ? 0 : detail, bypasses = isVolatile && isLoad || hasScope && isCoherent;
  if (isAtomic ? returns : own & 1 || bypasses) made.flags |= Flag.GLC;
  if (own & 2) made.flags |= Flag.SLC;
  if (s.major >= 10 && !isAtomic && (own & 4 || bypasses && isLoad && s.major === 10)) made.flags |= Flag.DLC;
}

/** Sets what an access sends, appends it, and defines its results. A status needs its registers zeroed first. */
function transfer(c: Selection, made: MachineInst, dwords: number, wordOf?: (result: number) => number): void {
  const { s, call: { data, flags, detail } } = c;
  if (data.length > 0) made.data = s.vectorTuple(c.words(data));
  if (flags & (AmdFlag.tfe | AmdFlag.lwe)) made.tied = s.vectorTuple(new Array(dwords).fill(ZERO));
  if (flags & AmdFlag.tfe) made.flags |= Flag.TFE;
  if (flags & AmdFlag.lwe) made.flags |= Flag.LWE;
  setPolicy(c, made);
  c.finish(made, File.vector, data.length > 0 && c.results.length === 0 ? 0 : dwords, wordOf);
  if (detail & volatileBit) drain(s, Drain.loads | Drain.stores);
}

/** gfx9 takes its addresses in a row. Later generations list them, but from gfx11 all that follow the fourth or so. */
function setImageAddress({ s }: Selection, made: MachineInst, words: number[]): void {
  made.addrDwords = words.length;
  if (s.major < 10 || s.major < 12 && words.length === 1) return void (made.addr = s.vectorTuple(words));
  const rest = words.splice(-addressGroups(made).at(-1)!), last = s.vectorTuple(rest);
  made.nsa = [...words.map((word) => s.toVector(word)), ...rest.map((_, k) => part(last, k))];
  made.addr = made.nsa[0];
}

/** An image instruction. A load drops the channels that nothing uses. */
export function selectImage(c: Selection): void {
  const { s, call: { name, flags, field: dim, descriptor, sampler, address, data } } = c,
    has = (flag: number): boolean => (flags & flag) !== 0;
  const hasGradients = /_c?d(_|$)/.test(name);
  if (s.major < 10 && hasGradients && has(AmdFlag.a16) !== has(AmdFlag.g16)) {
    c.refuse("gradients of another size than the coordinates");
  }
  if (descriptor.length === 4 && s.major < 10 || name === "image_msaa_load" && s.major < 11) {
    c.refuse("such form of this instruction");
  }
  const made = c.make(has(AmdFlag.g16) && s.major >= 10 ? `${name}_g16` : name), used = c.results.map(({ imm }) => imm);
  const narrows = data.length === 0 && used.length > 0 && !/gather4|msaa/.test(name) &&
    !has(AmdFlag.d16 | AmdFlag.tfe | AmdFlag.lwe);
  const kept = channelsOf(c.call.dmask).filter((_, k) => !narrows || used.includes(k));
  made.dmask = kept.reduce((mask, channel) => mask | 1 << channel, 0);
  made.base = c.descriptor(descriptor.length === 4 ? [...descriptor, ...descriptor] : descriptor);
  if (sampler.length > 0) made.sampler = c.descriptor(sampler);
  if (s.major >= 10) made.dim = dim;
  else if (layeredDims.includes(dim)) made.flags |= Flag.DA;
  if (sampler.length > 0 ? has(AmdFlag.unnormalized) : s.major < 12 || name.includes("msaa")) made.flags |= Flag.UNORM;
  made.flags |= (descriptor.length === 4 ? Flag.R128 : 0) | (has(AmdFlag.a16) ? Flag.A16 : 0) |
    (has(AmdFlag.d16) ? Flag.D16 : 0);
  setImageAddress(c, made, c.words(address));
  // LLVM asks for the status of `lwe` with `tfe`'s register.
  if (has(AmdFlag.lwe)) made.flags |= Flag.TFE;
  if (narrows) transfer(c, made, used.length, (result) => used.indexOf(result));
  else transfer(c, made, name.includes("atomic") ? data.length : c.call.results);
}

/** An offset as a value, or null, and a constant that an instruction can hold. */
function splitOffset(s: Selector, offset: Inst, most: number): readonly [Inst | null, number] {
  if (offset.isConstant && offset.imm >>> 0 <= most) return [null, offset.imm];
  return s.is(offset, Op.add) && offset.b.isConstant && offset.b.imm >>> 0 <= most
    ? [offset.a, offset.b.imm]
    : [offset, 0];
}

/** The target's number for the format of a typed instruction. */
function formatOf(c: Selection): number {
  const { field, generation } = c.call, { target } = c.s.program, own = formatsOf(target.generation);
  if (generation === 0 || generation === target.major) {
    return field >>> 0 < 128 ? field : c.refuse(`buffer format ${field}`);
  }
  const wanted = formatsOf(generations.find(({ major }) => major === generation)!).ofInstruction(field);
  const found = Array.from({ length: 128 }, (_, format) => own.ofInstruction(format))
    .findIndex((format) =>
      format !== undefined && format.number === wanted?.number && format.widths.join() === wanted.widths.join()
    );
  return found >= 0 ? found : c.refuse(`buffer format like gfx${generation}'s ${field}`);
}

function bufferMeaning({ name, field: bytes, dmask, flags }: AmdCall): string {
  if (name.includes("atomic")) return bytes === 8 ? `${name}_x2` : name;
  if (name.endsWith("format")) {
    return `${name}_${flags & AmdFlag.d16 ? "d16_" : ""}${"xyzw".slice(0, channelsOf(dmask).length)}`;
  }
  if (bytes >= 4) return `${name}_dword${bytes > 4 ? `x${bytes / 4}` : ""}`;
  return `${name}_${name === "buffer_load" ? "u" : ""}${bytes === 1 ? "byte" : "short"}`;
}

/** A vector access to a buffer. */
export function selectBuffer(c: Selection): void {
  const { s, call } = c, { name, flags, address } = call, made = c.make(bufferMeaning(call));
  const [offset, immediate] = splitOffset(s, address.at(-2)!, mostImmediate),
    scalarOffset = s.toScalar(s.low(address.at(-1)!));
  const vectors = c.words([...flags & AmdFlag.indexed ? [address[0]] : [], ...offset === null ? [] : [offset]]);
  if (vectors.length > 0) made.addr = s.vectorTuple(vectors);
  made.addrDwords = vectors.length;
  made.flags = (flags & AmdFlag.indexed ? Flag.IDXEN : 0) | (offset === null ? 0 : Flag.OFFEN);
  made.offset = immediate;
  made.base = c.descriptor(call.descriptor);
  const isHeld = !isConstant(scalarOffset) || s.major < 12 && isInlineInteger(scalarOffset);
  made.soffset = isHeld ? scalarOffset : scalarOffset === ZERO ? NULL : s.scalar("s_mov_b32", scalarOffset);
  if (name.startsWith("t")) made.bufferFormat = formatOf(c);
  transfer(c, made, call.results);
}

/** `s_buffer_load`, which becomes vector loads if the lanes differ in their offsets. */
export function selectScalarBuffer(c: Selection): void {
  const { s, inst, call } = c,
    { address: [given], descriptor } = call,
    length = Math.max(1, ...c.results.map(({ imm }) => imm + 1));
  if (!s.uniformity.isUniformAt(given, inst.block!)) {
    const base = c.descriptor(descriptor), addr = s.toVector(s.low(given)), soffset = s.major < 12 ? ZERO : NULL;
    for (let first = 0; first < length; first += 4) {
      const made = c.make(bufferMeaning({ ...call, name: "buffer_load", field: 4 * Math.min(length - first, 4) }));
      s.list.push(Object.assign(made, { base, addr, addrDwords: 1, soffset, offset: 4 * first, flags: Flag.OFFEN }));
      setPolicy(c, made);
      const register = s.defineResult(made, File.vector);
      for (const result of c.results) {
        if (result.imm >> 2 === first >> 2) s.define(result, part(register, result.imm & 3));
      }
    }
    return;
  }
  const dwords = 1 << 32 - Math.clz32(length - 1),
    made = c.make(`s_buffer_load_dword${dwords > 1 ? `x${dwords}` : ""}`);
  const isHeld = given.isConstant && given.imm >>> 0 < 1 << 19, offset = s.toScalar(s.low(given));
  made.base = c.descriptor(descriptor);
  made.soffset = isHeld ? NULL : isConstant(offset) ? s.scalar("s_mov_b32", offset) : offset;
  made.offset = isHeld ? given.imm : 0;
  if (isCoherentPolicy(call.detail) && s.major < 12) made.flags |= Flag.GLC;
  else if (isCoherentPolicy(call.detail)) made.scope = CacheScope.DEV;
  c.finish(made, File.scalar, dwords);
}
