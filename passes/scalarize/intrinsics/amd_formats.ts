/**
 * The buffer accesses that stay AMD's own instructions: those that convert a format, and in a shader, whose descriptors
 * are a guest's, the untyped ones too.
 */
import { shapeOf } from "../../../ir/general/types.ts";
import { type AmdCall, AmdFlag, callAmd, isAmdName } from "../../../ir/graphics/amd/calls.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { regroup, retype, widthsOf } from "../bits.ts";
import type { Pieces } from "../pieces.ts";
import { channelsIn, descriptorOf, fromWords, loadedType, wordCount, wordOf, wordsOf } from "./amd_words.ts";
import type { Call, Row, Rows } from "./row.ts";

/** The access whose descriptor is the argument at `first`. */
function accessAt(
  c: Call,
  first: number,
  offset = 0,
): Pick<AmdCall, "flags" | "descriptor" | "address" | "detail" | "generation"> {
  const { b } = c, indexed = c.has("struct"), next = first + 1 + +indexed;
  if (c.count !== next + 3 + +c.has("tbuffer")) c.refuse("the call's arguments are not the intrinsic's");
  return {
    flags: indexed ? AmdFlag.indexed : 0,
    descriptor: descriptorOf(c, first, 4),
    address: [...indexed ? [wordOf(c, first + 1)] : [], b.add(wordOf(c, next), offset), wordOf(c, next + 1)],
    detail: c.immediate(c.count - 1) | (c.has("atomic") && c.has("load") ? 1 << 31 : 0),
    generation: c.cx.namedGeneration,
  };
}

function formatted(c: Call, operation: "load" | "store", type: Type, data: Inst[], hasStatus = false): Inst[] {
  const { count, flags } = channelsIn(c, type),
    isTyped = c.has("tbuffer"),
    call = accessAt(c, +(operation === "store"));
  return callAmd(c.b, {
    ...call,
    name: `${isTyped ? "t" : ""}buffer_${operation}_format`,
    flags: call.flags | flags | (hasStatus ? AmdFlag.tfe : 0),
    dmask: (1 << count) - 1,
    field: isTyped ? c.immediate(c.count - 2) : 0,
    results: operation === "load" ? wordCount(count, flags) + +hasStatus : 0,
    data,
  });
}

const loadFormat: Row = (c) => {
  const [type, hasStatus] = loadedType(c), words = formatted(c, "load", type, [], hasStatus);
  const status = hasStatus ? [words.pop()!] : [];
  return [...fromWords(c, words, type), ...status];
};

const storeFormat: Row = (c) => formatted(c, "store", c.value(0).type, wordsOf(c, 0));

/** The offset and the size of each instruction that a type takes. */
function spansOf(c: Call, type: Type): (readonly [offset: number, bytes: number])[] {
  const size = c.cx.target.layout.of(type).storeSize, spans: [number, number][] = [];
  if (["struct", "array"].includes(shapeOf(type).kind)) c.refuse("it moves a number or a vector");
  for (let offset = 0; offset < size; offset += spans.at(-1)![1]) {
    spans.push([offset, Math.min(size - offset & -4, 16) || Math.min(size - offset, 2)]);
  }
  return spans;
}

/** An untyped load. */
export const loadInShader: Row = (c) => {
  const { b, cx, inst: { type } } = c, words: Inst[] = [], widths: number[] = [];
  for (const [offset, bytes] of spansOf(c, type)) {
    for (
      const word of callAmd(b, {
        ...accessAt(c, 0, offset),
        name: "buffer_load",
        field: bytes,
        results: bytes + 3 >> 2,
      })
    ) {
      words.push(word);
      widths.push(8 * Math.min(bytes, 4));
    }
  }
  return retype(cx, regroup(b, words, widths, widthsOf(cx, type)), type);
};

/** An untyped store. */
export const storeInShader: Row = (c) => {
  const { b } = c, words = wordsOf(c, 0);
  for (const [offset, bytes] of spansOf(c, c.value(0).type)) {
    const data = words.slice(offset >> 2, offset + bytes + 3 >> 2).map((word) => b.lshr(word, 8 * (offset & 3)));
    callAmd(b, { ...accessAt(c, 1, offset), name: "buffer_store", field: bytes, data });
  }
  return [];
};

/** A scalar load; null for a size that is no whole number of dwords. */
export function loadScalarInShader(c: Call): Pieces | null {
  const { type } = c.inst, results = c.cx.target.layout.of(type).storeSize / 4;
  if (!Number.isInteger(results) || results > 16 || loadedType(c)[1]) return null;
  const call = { descriptor: descriptorOf(c, 0, 4), address: [wordOf(c, 1)], detail: c.immediate(2) };
  return fromWords(c, callAmd(c.b, { ...call, name: "s_buffer_load", results }), type);
}

/** An atomic by LLVM's name for its update; null for one that few processors have. */
export function updateInShader(c: Call, update: string): Pieces | null {
  const { type } = c.inst,
    name = `buffer_atomic_${update === "fadd" ? "add_f32" : update}`,
    count = update === "cmpswap" ? 2 : 1;
  const types: Type[] = update[0] === "f" ? [Type.f32] : [Type.i32, Type.i64, Type.f32];
  if (!isAmdName(name) || !types.includes(type) || c.value(0).type !== type) return null;
  const data = [...wordsOf(c, 0), ...count === 2 ? wordsOf(c, 1) : []], results = bitWidth(type) / 32;
  return fromWords(c, callAmd(c.b, { ...accessAt(c, count), name, field: 4 * results, results, data }), type);
}

/** The rows of this family. */
export const amdFormatRows: Rows = {
  "{raw,struct}{,.ptr}.{buffer.load.format,tbuffer.load}": loadFormat,
  "{raw,struct}{,.ptr}.{buffer.store.format,tbuffer.store}": storeFormat,
};
