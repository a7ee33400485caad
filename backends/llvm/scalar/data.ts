/** Prints a module's data as one global, so that the distances between its parts hold. */
import { quoteBytes } from "../../../ir/general/print/names.ts";
import type { Data } from "../../../ir/module.ts";
import { Refusal } from "../../../pipeline/refusal.ts";

/** A byte takes up to three characters, and a string of JavaScript's has at most 512 Mi. */
const maxBytes = 128 << 20;

/** The definition of the global: a packed struct of bytes, zeros and relocated pointers. */
export function printData({ size, segments, relocations }: Data, name: string): string {
  const types: string[] = [], values: string[] = [];
  const put = (type: string, value: string): void => {
    types.push(type);
    values.push(`${type} ${value}`);
  };
  const filled = segments.filter(({ bytes }) => bytes.length > 0).sort((x, y) => x.offset - y.offset);
  if (filled.reduce((sum, { bytes }) => sum + bytes.length, 0) > maxBytes) {
    throw new Refusal(`the module has over ${maxBytes >> 20} MiB of initialised data, which is too much for text`);
  }
  let at = 0, next = 0;
  const fillTo = (end: number): void => {
    while (at < end) {
      while (next < filled.length && filled[next].offset + filled[next].bytes.length <= at) next++;
      const { offset, bytes } = filled[next] ?? { offset: end };
      const run = offset > at ? null : bytes.subarray(at - offset, end - offset);
      const length = run?.length ?? Math.min(offset, end) - at;
      put(`[${length} x i8]`, run === null ? "zeroinitializer" : `c${quoteBytes(run)}`);
      at += length;
    }
  };
  for (const { offset, target } of relocations.slice().sort((x, y) => x.offset - y.offset)) {
    if (offset < at) throw new Refusal(`the relocation at ${offset} overlaps another`);
    fillTo(offset);
    put("ptr addrspace(1)", `getelementptr (i8, ptr addrspace(1) ${name}, i64 ${target})`);
    at += 8;
  }
  // Compilers widen a load to the aligned dword round it.
  fillTo(Math.ceil(size / 4) * 4);
  const kind = segments.some(({ writable }) => writable) ? "global" : "constant";
  return `${name} = internal addrspace(1) ${kind} <{ ${types.join(", ")} }> <{\n  ${
    values.join(",\n  ")
  }\n}>, align 256`;
}
