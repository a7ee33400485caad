/**
 * Loads, stores and atomics. C++ forbids reading memory at another type than it was written at, but for bytes. So
 * memory holds only words and bytes here: a 16-bit value moves as two bytes, and a 64-bit one as two words.
 */
import { accessBytes, accessType, argumentOffset } from "../../ir/accesses.ts";
import { isWithin } from "../../ir/analyses/local_bounds.ts";
import { Update, updateOf } from "../../ir/atomics.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Kernel } from "../../ir/kernel.ts";
import { isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { formula, type FunctionWriter, Level, type Printer, type Printers } from "./function_writer.ts";
import { joinWords, offsetBy, signed } from "./integer.ts";
import { typeName } from "./literals.ts";
import { readsArgument } from "./placement.ts";

const { i8, i16, i32, i64 } = Type;
const relaxed = "memory_order_relaxed", generic = "template <typename T>\n";

/** By IR type, what memory holds it as. */
const cellName: Readonly<Record<Type, string>> = { [i8]: "uchar", [i16]: "uchar2", [i32]: "uint", [i64]: "uint2" };

function fromCell(type: Type, cell: string): string {
  return cellName[type] === typeName[type] ? cell : `as_type<${typeName[type]}>(${cell})`;
}

function toCell(w: FunctionWriter, value: Inst): string {
  const cell = cellName[value.type];
  return cell === typeName[value.type] ? w.value(value) : `as_type<${cell}>(${w.value(value)})`;
}

function addressOf(w: FunctionWriter, { b, imm }: Inst): string {
  return b.isConstant && b.type === i32 ? `${b.imm + imm >>> 0}u` : offsetBy(w, b, imm);
}

/** A plain load or store through a pointer. */
function transfer(w: FunctionWriter, inst: Inst, pointer: string): string {
  return inst.op === Op.load ? fromCell(inst.type, `*${pointer}`) : `*${pointer} = ${toCell(w, inst.c)}`;
}

/** Whether an access is an atomic, or a volatile word, which is best moved by one. */
function isAtomic(inst: Inst): boolean {
  return inst.op.attribute === "atomic" || (isVolatile(inst.aux) && accessType(inst) === i32);
}

/** Metal's compare-exchange may fail for no reason. */
function compareExchange(w: FunctionWriter, space: string): string {
  return w.helper(`${space}_compare_exchange`, (name) =>
    [
      `static uint ${name}(${space} atomic_uint* cell, uint desired, uint expected) {`,
      "  uint seen = expected;",
      `  while (!atomic_compare_exchange_weak_explicit(cell, &seen, desired, ${relaxed}, ${relaxed})) {`,
      "    if (seen != expected) break;",
      "  }",
      "  return seen;",
      "}",
    ].join("\n"));
}

const isSigned = ({ op, aux }: Inst): boolean =>
  op === Op.atomic && (updateOf(aux) === Update.smin || updateOf(aux) === Update.smax);

/** The type that an atomic works on. */
function atomicCell(inst: Inst): string {
  return `atomic_${isSigned(inst) ? "int" : typeName[accessType(inst)]}`;
}

/** An atomic through a pointer to its cell, with the texts of its operands `c` and `d`. */
function atomic(w: FunctionWriter, inst: Inst, space: string, pointer: string, [c, d]: readonly string[]): string {
  const { op, type } = inst, update = updateOf(inst.aux);
  if (op === Op.load) return `atomic_load_explicit(${pointer}, ${relaxed})`;
  if (op === Op.atomic2) return `${compareExchange(w, space)}(${pointer}, ${c}, ${d})`;
  const verb = op === Op.store ? "store" : update.name.replace(/^[usf](min|max|add)$/, "$1");
  const fetches = op !== Op.store && update !== Update.exchange && type !== i64;
  w.module.usesAtomics64 ||= type === i64;
  const text = `atomic_${fetches ? "fetch_" : ""}${verb}_explicit(${pointer}, ${c}, ${relaxed})`;
  return isSigned(inst) ? `uint(${text})` : text;
}

function valuesOf(w: FunctionWriter, inst: Inst): string[] {
  if (inst.op === Op.load) return [];
  return inst.op === Op.atomic2
    ? [w.value(inst.c), w.value(inst.d)]
    : [isSigned(inst) ? signed(w, inst.c) : w.value(inst.c)];
}

const qualifiers: Readonly<Record<string, string>> = {
  device_ptr: "device",
  coherent_ptr: "coherent(device) device",
  volatile_ptr: "volatile coherent(device) device",
};

function definePointer(name: string): string {
  const pointer = `${qualifiers[name]} T*`;
  return generic + formula(pointer, name, "ulong address", `reinterpret_cast<${pointer}>(address)`);
}

function accessGlobal(w: FunctionWriter, inst: Inst): string {
  const address = addressOf(w, inst);
  if (isAtomic(inst)) {
    const pointer = `${w.helper("device_ptr", definePointer)}<${atomicCell(inst)}>(${address})`;
    return atomic(w, inst, "device", pointer, valuesOf(w, inst));
  }
  const coherent = w.coherent && spaceOf(inst.aux) !== Space.constant, volatile = isVolatile(inst.aux);
  w.module.usesMemoryModel ||= volatile;
  const name = w.helper(volatile ? "volatile_ptr" : coherent ? "coherent_ptr" : "device_ptr", definePointer);
  return transfer(w, inst, `${name}<${cellName[accessType(inst)]}>(${address})`);
}

function readArgument(w: FunctionWriter, inst: Inst): string {
  const offset = argumentOffset(inst), word = (index: number): string => `${w.input("arguments")}[${index}]`;
  const first = word(offset >> 2), shift = 8 * (offset & 3);
  if (inst.type === i64) return joinWords(w, first, word((offset >> 2) + 1));
  return inst.type === i32 ? first : `${typeName[inst.type]}(${first}${shift === 0 ? "" : ` >> ${shift}`})`;
}

/** A pointer to the cell at a byte offset in an array of words. */
function pointerInto(w: FunctionWriter, space: string, cell: string, array: string, at: string): string {
  const helper = w.helper(`${space}_ptr`, (name) => {
    const body = `reinterpret_cast<${space} T*>(reinterpret_cast<${space} uchar*>(words) + at)`;
    return generic + formula(`${space} T*`, name, `${space} uint* words, uint at`, body);
  });
  return `${helper}<${cell}>(${array}, ${at})`;
}

/** Prints an access to shared memory from the texts of its parts. */
function accessTile(w: FunctionWriter, inst: Inst, array: string, at: string, values: readonly string[]): string {
  if (isAtomic(inst)) {
    return atomic(w, inst, "threadgroup", pointerInto(w, "threadgroup", atomicCell(inst), array, at), values);
  }
  const type = accessType(inst), cell = cellName[type];
  const pointer = pointerInto(w, "threadgroup", isVolatile(inst.aux) ? `volatile ${cell}` : cell, array, at);
  if (inst.op === Op.load) return fromCell(type, `*${pointer}`);
  return `*${pointer} = ${type === i16 ? `as_type<${cell}>(${values[0]})` : values[0]}`;
}

/** The helper that makes an access only if it starts before the end. Past it, a load or an atomic gives zero. */
function checkedAccess(w: FunctionWriter, inst: Inst): string {
  const { op, aux } = inst, T = typeName[accessType(inst)];
  const kind = op.attribute === "atomic"
    ? `atomic_${updateOf(aux).name.replace("Exchange", "_exchange")}`
    : `${isVolatile(aux) ? "volatile_" : ""}${op.name}${8 * accessBytes(inst)}`;
  return w.helper(`shared_${kind}`, (name) => {
    const values = ["value", "expected"].slice(0, inst.operandCount - 2), type = isSigned(inst) ? "int" : T;
    const parameters = ["threadgroup uint* words, uint size, uint at", ...values.map((value) => `${type} ${value}`)]
      .join(", ");
    const access = accessTile(w, inst, "words", "at", values);
    if (op !== Op.store) return formula(T, name, parameters, `at < size ? ${access} : ${T}(0)`);
    return `static void ${name}(${parameters}) {\n  if (at < size) ${access};\n}`;
  });
}

function accessShared(w: FunctionWriter, inst: Inst): string {
  const array = w.input("tile"), at = addressOf(w, inst), values = valuesOf(w, inst);
  if (isWithin(inst, w.fn.kernel!.sharedBytes)) return accessTile(w, inst, array, at, values);
  return `${checkedAccess(w, inst)}(${[array, `${w.input("shape")}.w`, at, ...values].join(", ")})`;
}

/** The length of a kernel's array of private words, which is never empty. */
export function privateWords({ privateBytes }: Kernel): number {
  return Math.max(Math.ceil(privateBytes / 4), 1);
}

/** A stray address goes to the end, where it can harm nothing but the lane's own data. */
function accessPrivate(w: FunctionWriter, inst: Inst): string {
  const bytes = 4 * privateWords(w.fn.kernel!), address = addressOf(w, inst);
  const at = isWithin(inst, bytes) ? address : `min(${address}, ${bytes - accessBytes(inst)}u)`;
  return transfer(w, inst, pointerInto(w, "thread", cellName[accessType(inst)], w.input("frame"), at));
}

const access: Printer = (w, inst) => {
  if (readsArgument(inst)) return readArgument(w, inst);
  const space = spaceOf(inst.aux);
  const text = (space === Space.private ? accessPrivate : space === Space.shared ? accessShared : accessGlobal)(
    w,
    inst,
  );
  return w.at(Level.unary, text);
};

/** The printers of the memory ops. */
export const memoryPrinters: Printers = { load: access, store: access, atomic: access, atomic2: access };
