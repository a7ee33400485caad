/** Buffers, and a shader's pointers. A shader's addresses are the guest's, and a kernel's the host's. */
import { accessBytes, copyAccess } from "../../ir/accesses.ts";
import type { Builder } from "../../ir/builder.ts";
import { BufferResource } from "../../ir/formulas/amd_buffer.ts";
import type { ChannelKind } from "../../ir/formulas/texel_formats.ts";
import { addsLane, boundBuffer, boundPointer, loadScalars, type Places } from "../../ir/graphics/amd/bound_memory.ts";
import { type AmdCall, AmdFlag, isCoherentPolicy } from "../../ir/graphics/amd/calls.ts";
import { Element } from "../../ir/graphics/amd/elements.ts";
import { channelsOf } from "../../ir/graphics/amd/image_use.ts";
import { atomicUpdateOf } from "../../ir/graphics/amd/updates.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, alignmentOf, isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { intType, Type } from "../../ir/types.ts";
import type { Binder } from "./binder.ts";
import { deliveredWords, sentChannels } from "./images.ts";

const { i32, i64 } = Type;
const what = "the buffer's descriptor";
/** The most instructions that a pointer is followed through. */
const maxVisited = 256;

function placesOf(m: Binder, { flags, descriptor, address, data }: AmdCall): Places {
  const index = flags & AmdFlag.indexed ? address[0] : null, [offset, scalarOffset] = address.slice(-2);
  if (m.registers === null) return new BufferResource(m, descriptor, m.generation.major, index, offset, scalarOffset);
  const words = m.descriptor(descriptor, what);
  if (m.stage !== null && addsLane(m, words)) m.refuse("this reaches memory that the lanes of a wave share out");
  return boundBuffer(m, words, { writes: data.length > 0, records: descriptor[2], index, offset, scalarOffset });
}

/** The field of a V# for so many channels of 32 bits. */
function plainFormat({ formats }: Binder, count: number, number: ChannelKind): number | undefined {
  return Array.from({ length: 1 << formats.bufferField.width }, (_, field) => field).find((field) => {
    const format = formats.ofInstruction(formats.inBuffer(field));
    return format?.number === number && format.widths.length === count && format.widths[0] === 32;
  });
}

function elementOf(m: Binder, { name, field, flags, descriptor }: AmdCall, count: number): Element {
  if (name.startsWith("t")) {
    if (!m.isNamed) {
      m.warn(`no processor is named, so formats are read as gfx${m.generation.major}'s; \`--arch\` names one`);
    }
    return new Element(m, field);
  }
  const [word] = m.descriptor(descriptor.slice(3), what), { first, width } = m.formats.bufferField;
  if (m.resources.planner.assume(word, 2 ** (first + width) - 1) === undefined) {
    m.warn(
      "with no guest, a buffer's format is taken to have 32 bits a channel, which the plan records as an assumption",
    );
  }
  return Element.describedBy(m, word, plainFormat(m, count, flags & AmdFlag.integers ? "uint" : "float"));
}

function lowerAtomic(m: Binder, call: AmdCall): Inst[] {
  const { b } = m, { name, field: bytes, data, results } = call, update = atomicUpdateOf(name)!;
  const operand = (k: number): Inst =>
    results === 2 ? b.pack(data[2 * k], data[2 * k + 1]) : b.bitcast(data[k], update.float ? Type.f32 : i32);
  const { address, inside } = placesOf(m, call).at(0, bytes),
    expected = update.op === Op.atomic2 ? operand(1) : undefined;
  const old = b.atomic(update, Space.global, b.and(m.exec(), inside), address, 0, operand(0), expected);
  return results === 2 ? [b.low(old), b.high(old)] : [b.bitcast(old, i32)];
}

/** Gives the words of a buffer instruction's results. */
export function lowerBuffer(m: Binder, call: AmdCall): Inst[] {
  const { b } = m, { name, field: bytes, data, results } = call, coherent = isCoherentPolicy(call.detail);
  if (name === "s_buffer_load") {
    const start = b.resize(b.and(call.address[0], -4), i64),
      aux = access(coherent ? Space.global : Space.constant, 4, coherent);
    return loadScalars(m, m.descriptor(call.descriptor, what), start, i32, results, aux);
  }
  if (name.includes("atomic")) return lowerAtomic(m, call);
  if (name.endsWith("format")) {
    const count = channelsOf(call.dmask).length,
      element = elementOf(m, call, count),
      places = (): Places => placesOf(m, call);
    if (results > 0) {
      return deliveredWords(m, call, element.load(places, coherent, count), element.format.widths[0] === 32);
    }
    element.store(places, coherent, sentChannels(m, call, count, element.numberType));
    return [];
  }
  const places = placesOf(m, call),
    size = Math.min(bytes, 4),
    type = intType(8 * size),
    aux = access(Space.global, size, coherent);
  return Array.from({ length: bytes / size }, (_, k) => {
    const { address, inside } = places.at(4 * k, size), guard = b.and(m.exec(), inside);
    if (results > 0) return b.resize(b.load(type, guard, address, 0, aux), i32);
    b.store(guard, address, 0, b.resize(data[k], type), aux);
    return data[k];
  });
}

/** What a pointer is some distance from, on every path; null if the paths differ. */
function baseOf(b: Builder, pointer: Inst): Inst | null {
  const work = [pointer], seen = new Set([pointer.id]), bases: Inst[] = [];
  for (const inst of work) {
    const { op } = inst, count = op === Op.add ? 1 : op === Op.phi || op === Op.select ? inst.operandCount : 0;
    if (count === 0) bases.push(inst);
    if (bases.length > 1 || work.length > maxVisited) return null;
    for (let k = +(op === Op.select); k < count; k++) {
      if (!seen.has(inst.operand(k).id)) work.push(inst.operand(k));
      seen.add(inst.operand(k).id);
    }
  }
  const [base = null] = bases, low = base?.op === Op.pack ? baseOf(b, base.a) : null;
  return low === null || low === base!.a ? base : b.pack(low, base!.b);
}

/** Makes a load, store or atomic of a shader reach a buffer of the plan. The host itself does a load that is always the same. */
export function bindAccess(m: Binder, inst: Inst): void {
  const { b, fn, resources: { planner } } = m, isFixed = inst.op === Op.load && alignmentOf(inst.aux) >= 4;
  const value = isFixed ? m.trace(inst) : undefined;
  if (value !== undefined) return fn.replace(inst, b.bitcast(planner.emit(b, value), inst.type));
  const base = baseOf(b, inst.b);
  if (base?.op === Op.data) return;
  const pointer = base === null || base.isConstant || spaceOf(inst.aux) === Space.generic ? undefined : m.trace(base);
  if (pointer === undefined) {
    return m.warn("this address does not follow from user data, so it is taken to be the host's");
  }
  const distance = b.add(b.sub(inst.b, planner.emit(b, pointer)), inst.imm);
  const { address, inside } = boundPointer(m, m.halvesOf(pointer), inst.op.writes, distance).at(0, accessBytes(inst));
  // A host binds a buffer at a multiple of 4.
  const aux = inst.op.attribute === "atomic"
    ? inst.aux
    : access(spaceOf(inst.aux), Math.min(alignmentOf(inst.aux), 4), isVolatile(inst.aux));
  const copy = copyAccess(b, inst, b.and(inst.a, inside), address, 0, aux);
  if (inst.op === Op.store) fn.remove(inst);
  else fn.replace(inst, copy);
}
