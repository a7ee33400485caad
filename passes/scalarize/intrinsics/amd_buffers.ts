/** AMDGPU's untyped buffer accesses. Out of bounds a load gives zero, and a store or an atomic does nothing. */
import { bufferBase, type BufferPlace, BufferResource, bufferStride } from "../../../ir/formulas/amd_buffer.ts";
import { withHalf } from "../../../ir/formulas/fields.ts";
import { shapeOf, typeOf } from "../../../ir/general/types.ts";
import { isCoherentPolicy } from "../../../ir/graphics/amd/calls.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { compareExchange, readModifyWrite } from "../atomics.ts";
import { regroup, retype, widthsOf } from "../bits.ts";
import { choose } from "../control.ts";
import { chunksOf } from "../memory.ts";
import { elementOf, type Pieces, type Value } from "../pieces.ts";
import { loadInShader, loadScalarInShader, storeInShader, updateInShader } from "./amd_formats.ts";
import { zeros } from "./hints.ts";
import { type Call, type Row, type Rows, rowsFor } from "./row.ts";

/** The four words of a descriptor: a vector of them, or a pointer in address space 8. */
function descriptor(c: Call, index: number): Pieces {
  const { pieces } = c.value(index), fits = pieces.length === 4 && pieces.every(({ type }) => type === Type.i32);
  return fits ? pieces : c.refuse("its descriptor must have 128 bits");
}

/** The access whose descriptor is the argument at `first`. Where no processor is named, the rules are gfx9's. */
function resourceOf(c: Call, first: number): BufferResource {
  const major = Number(/^gfx(\d+?)(\w\w$|-)/.exec(c.processor)?.[1] ?? 9),
    indexed = c.has("struct"),
    next = first + 1 + +indexed;
  if (/^gfx125/.test(c.processor)) c.refuse("this processor's descriptors are not supported");
  const index = indexed ? c.scalar(first + 1) : null;
  return new BufferResource(c, descriptor(c, first), Math.max(major, 7), index, c.scalar(next), c.scalar(next + 1));
}

/** Gives the place of some bytes of an access. */
type Locator = (offset: number, bytes: number) => BufferPlace;

/** The dwords and the rest of a type, each with its place and its `aux`. */
function partsOf(c: Call, type: Type, at: Locator): (BufferPlace & { type: Type; aux: number })[] {
  const { layout } = c.cx.target, align = Math.min(layout.of(elementOf(type)).align, 4);
  const coherent = c.has("atomic") || isCoherentPolicy(c.immediate(c.count - 1));
  return chunksOf(layout.of(type).storeSize, 4).map(({ type, offset }) => {
    const bytes = bitWidth(type) / 8;
    return { type, ...at(offset, bytes), aux: access(Space.global, Math.min(align, bytes), coherent) };
  });
}

function loadParts(c: Call, at: Locator): Pieces {
  const { b, cx, inst: { type } } = c;
  const loaded = partsOf(c, type, at).map((part) => b.load(part.type, part.inside, part.address, 0, part.aux));
  return retype(cx, regroup(b, loaded, loaded.map((part) => bitWidth(part.type)), widthsOf(cx, type)), type);
}

const loadBuffer: Row = (c) => {
  const resource = resourceOf(c, 0);
  return loadParts(c, (offset, bytes) => resource.at(offset, bytes));
};

/** A scalar load sees the buffer as plain bytes, and ignores the low bits of its offset. */
const loadScalar: Row = (c) =>
  loadParts(c, (part, bytes) => {
    const { b } = c, words = descriptor(c, 0), offset = b.resize(b.and(b.add(c.scalar(1), part), -bytes), Type.i64);
    const stride = b.binary(Op.umax, bufferStride(b, words), 1), size = b.mul(b.pack(words[2], 0), b.pack(stride, 0));
    return { address: b.add(bufferBase(b, words), offset), inside: b.ult(offset, size) };
  });

const storeBuffer: Row = (c) => {
  const { b, cx } = c, { type, pieces } = c.value(0), resource = resourceOf(c, 1);
  const parts = partsOf(c, type, (offset, bytes) => resource.at(offset, bytes));
  regroup(b, pieces, widthsOf(cx, type), parts.map((part) => bitWidth(part.type)))
    .forEach((value, i) => b.store(parts[i].inside, parts[i].address, 0, value, parts[i].aux));
  return [];
};

/** An update whose descriptor follows `count` values. */
const update = (count: number, apply: (c: Call, pointer: Value) => Pieces): Row => (c) => {
  const { address, inside } = resourceOf(c, count).at(0, c.cx.target.layout.of(c.inst.type).storeSize);
  const pointer = { type: typeOf({ kind: "pointer", space: 1 }), pieces: [address] };
  return choose(c.b, inside, () => apply(c, pointer), () => zeros(c));
};

const updateNames = {
  swap: "xchg",
  smin: "min",
  smax: "max",
  inc: "uinc_wrap",
  dec: "udec_wrap",
  "cond.sub.u32": "usub_cond",
  "sub.clamp.u32": "usub_sat",
  ...Object.fromEntries("add sub and or xor umin umax fadd fmin fmax".split(" ").map((name) => [name, name])),
};

const makeDescriptor: Row = (c) => {
  const { b } = c, base = c.scalar(0), shape = shapeOf(c.inst.type);
  if (shape.kind !== "pointer" || shape.space !== 8 || base.type !== Type.i64) {
    c.refuse("only a descriptor of global memory, in address space 8, is supported");
  }
  return [b.low(base), withHalf(b, b.high(base), c.scalar(1), true), b.resize(c.scalar(2), Type.i32), c.scalar(3)];
};

/** A row that in a shader is one of AMD's own instructions, where there is one for the call. */
const orInShader = (own: (c: Call) => Pieces | null, row: Row): Row => (c) =>
  (c.cx.kernel.registers?.convention === "shader" ? own(c) : null) ?? row(c);

const kinds = "{raw,struct}{,.ptr}";

/** The rows of this family. */
export const amdBufferRows: Rows = {
  "make.buffer.rsrc": makeDescriptor,
  "s.buffer.load": orInShader(loadScalarInShader, loadScalar),
  [`${kinds}{,.atomic}.buffer.load`]: orInShader(loadInShader, loadBuffer),
  [`${kinds}.buffer.store`]: orInShader(storeInShader, storeBuffer),
  [`${kinds}.buffer.atomic.cmpswap`]: orInShader(
    (c) => updateInShader(c, "cmpswap"),
    update(2, (c, pointer) => compareExchange(c.cx, pointer, c.value(1), c.value(0)).slice(0, -1)),
  ),
  ...rowsFor(updateNames, (name, operation) => ({
    [`${kinds}.buffer.atomic.${name}`]: orInShader(
      (c) => updateInShader(c, name),
      update(1, (c, pointer) => readModifyWrite(c.cx, operation, pointer, c.value(0))),
    ),
  })),
};
