/** The arguments that are passed in memory: `byval` ones, and those of a variadic function. */
import { copyBody } from "../../ir/copy.ts";
import { Fn } from "../../ir/function.ts";
import { GeneralBuilder, pointerType } from "../../ir/general/builder.ts";
import type { Attributes } from "../../ir/general/detail.ts";
import { alignUp } from "../../ir/general/layout.ts";
import { General } from "../../ir/general/ops.ts";
import { constantOf } from "../../ir/general/references.ts";
import type { Target } from "../../ir/general/target.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Type } from "../../ir/types.ts";
import { allocate, copy } from "./stack.ts";

/** What a `va_list` holds on both families: the address of the next argument. */
const cursorType: Type = pointerType(0);

/** An argument as the callee is to get it. */
export function passFixed(b: GeneralBuilder, target: Target, value: Inst, { byval, align }: Attributes): Inst {
  if (byval === Type.void) return value;
  const layout = target.layout.of(byval), slot = allocate(b, target, layout.size, Math.max(align, layout.align));
  copy(b, slot, value, layout.size, align || layout.align);
  return b.castPointer(slot, value.type);
}

/** Clang reads variadic arguments in line, so their places are the ABI's: AMDGPU aligns all to 4, and NVPTX naturally. */
function alignmentOf(target: Target, type: Type): number {
  return target.family === "amdgcn" ? 4 : target.layout.of(type).align;
}

/** Puts variadic arguments in a slot, and gives its address. */
export function passRest(b: GeneralBuilder, target: Target, values: Inst[], attributes: readonly Attributes[]): Inst {
  let end = 0, slotAlignment = 4;
  const fields = values.map((value, i) => {
    const type = attributes[i].byval || value.type, { size } = target.layout.of(type);
    const align = alignmentOf(target, type), offset = alignUp(end, align);
    end = offset + size;
    slotAlignment = Math.max(slotAlignment, align);
    return { offset, size, align };
  });
  const slot = allocate(b, target, end, slotAlignment);
  fields.forEach(({ offset, size, align }, i) => {
    if (attributes[i].byval === Type.void) b.write(values[i], b.displace(slot, offset), align);
    else copy(b, b.displace(slot, offset), values[i], size, 1);
  });
  return b.castPointer(slot, cursorType);
}

/** A variadic function as one whose last parameter points to the rest. */
export function withRestParameter(variadic: Fn): Fn {
  const fn = new Fn(
    variadic.name,
    variadic.kernel,
    [...variadic.params.map((x) => x.type), cursorType],
    variadic.result,
  );
  fn.detail = { ...variadic.detail!, variadic: false };
  variadic.params.forEach(({ detail }, i) => fn.params[i].detail = detail);
  copyBody(variadic, fn, fn.params);
  const b = new GeneralBuilder(fn);
  for (const call of listCalls(fn, /^llvm\.va_start\b/, 1)) {
    b.before(call).write(fn.params[variadic.params.length], call.operand(1));
    fn.remove(call);
  }
  return fn;
}

/** Lowers all that a function does with a `va_list`, but for starting one. */
export function lowerLists(b: GeneralBuilder, target: Target): void {
  const { fn } = b;
  for (const call of listCalls(fn, /^llvm\.va_end\b/, 1)) fn.remove(call);
  for (const call of listCalls(fn, /^llvm\.va_copy\b/, 2)) {
    b.before(call).write(b.read(cursorType, call.operand(2)), call.operand(1));
    fn.remove(call);
  }
  for (const inst of fn.find(General.va_arg)) {
    const list = inst.operand(0),
      cursor = b.before(inst).read(cursorType, list),
      align = alignmentOf(target, inst.type);
    const padding = b.and(b.sub(b.i32(0), b.make(General.ptrtoint, Type.i32, [cursor])), align - 1);
    const place = b.displace(cursor, padding);
    b.write(b.displace(place, target.layout.of(inst.type).size), list);
    fn.replace(inst, b.read(inst.type, place, align));
  }
}

function listCalls(fn: Fn, pattern: RegExp, argumentCount: number): Inst[] {
  return fn.find(General.call).filter((call) => {
    const callee = constantOf(call.operand(0)), fits = call.operandCount > argumentCount && call.type === Type.void;
    return fits && callee?.kind === "global" && pattern.test(String(callee.name));
  });
}
