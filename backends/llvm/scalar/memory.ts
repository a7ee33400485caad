/**
 * Loads, stores and atomics. Every address goes through `inttoptr`, so LLVM assumes nothing about the object that it is
 * in. Shared addresses are the hardware's own, and private ones count from one `alloca`.
 */
import { type Algebra, Update, type UpdateInfo, updateOf } from "../../../ir/atomics.ts";
import { printType } from "../../../ir/general/print/types.ts";
import { typeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { alignmentOf, Aperture, isVolatile, Space, spaceOf } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";
import { blockAddress, blockCopy, blockLayout, copyAperture, loadField, readsField } from "./arguments.ts";
import { compute } from "./arithmetic.ts";
import { waveSync } from "./lanes.ts";
import { like, Pointer, type Printer, type Printers, Value, type Writer, zero } from "./writer.ts";

const { i1, i32, i64 } = Type;

function allocate(w: Writer, bytes: number, alignment: number): Value {
  return w.cast("ptrtoint", w.op(Pointer.private, `alloca [${bytes} x i8], align ${alignment}, addrspace(5)`), i32);
}

function privateBase(w: Writer): Value {
  const { privateBytes } = w.kernel;
  return privateBytes === 0 ? zero(i32) : w.once("private", () => allocate(w, privateBytes + 7 & -8, 16));
}

function privatePointer(w: Writer, address: Value): Value {
  return w.cast("inttoptr", w.binary("add", privateBase(w), address), Pointer.private);
}

/** The apertures of the IR are not the hardware's, so an address that may be in one is translated as the code runs. */
function flatPointer(w: Writer, address: Value, generic: boolean, copied: boolean): Value {
  const low = w.resize(address, i32), high = compute(w, Op.high, i32, address);
  let pointer = w.cast("inttoptr", address, Pointer.flat);
  const redirect = (aperture: number, target: Value): void => {
    pointer = w.select(w.compare("eq", high, aperture), w.cast("addrspacecast", target, Pointer.flat), pointer);
  };
  if (copied) redirect(copyAperture, w.offset(blockCopy(w), low));
  if (generic) redirect(Aperture.shared, w.cast("inttoptr", low, Pointer.shared));
  if (generic) redirect(Aperture.private, privatePointer(w, low));
  w.usesApertures = true;
  return pointer;
}

function pointerOf(w: Writer, { op, b, imm, aux }: Inst): Value {
  const space = spaceOf(aux), address = imm === 0 ? w.value(b) : w.binary("add", w.value(b), imm);
  if (space === Space.shared) return w.cast("inttoptr", address, Pointer.shared);
  if (space === Space.private) return privatePointer(w, address);
  const copied = op === Op.load && w.fn.kernel !== null && blockLayout(w.fn).copied;
  if (space === Space.generic || copied) return flatPointer(w, address, space === Space.generic, copied);
  return w.cast("inttoptr", address, space === Space.constant && op === Op.load ? Pointer.constant : Pointer.global);
}

/** An access, behind a branch on its guard. */
const guarded = (access: (w: Writer, inst: Inst, pointer: Value) => Value | void): Printer => (w, inst) => {
  const space = spaceOf(inst.aux), result = inst.type === Type.void ? null : zero(inst.type);
  if (w.fn.kernel?.lockstep && (space === Space.shared || space === Space.generic)) waveSync(w);
  return w.when(w.value(inst.a), result, () => access(w, inst, pointerOf(w, inst)));
};

const volatile = ({ aux }: Inst): string => isVolatile(aux) ? " volatile" : "";

const load = guarded((w, inst, pointer) => {
  const { type, aux } = inst;
  const value = w.op(type, `load${volatile(inst)} ${printType(type)}, ${pointer}, align ${alignmentOf(aux)}`);
  // Code reads private memory that it never wrote, and LLVM must not take that for undefined behaviour.
  return pointer.type === Pointer.private || pointer.type === Pointer.flat ? w.op(type, `freeze ${value}`) : value;
});

/** The updates for which `atomicrmw` has the same result. Its `fmin` and `fmax` leave the sign of a zero open. */
const nativeUpdates = new Map<UpdateInfo, string>([
  [Update.exchange, "xchg"],
  [Update.add, "add"],
  [Update.sub, "sub"],
  [Update.and, "and"],
  [Update.or, "or"],
  [Update.xor, "xor"],
  [Update.umin, "umin"],
  [Update.umax, "umax"],
  [Update.smin, "min"],
  [Update.smax, "max"],
  [Update.fadd, "fadd"],
  [Update.inc, "uinc_wrap"],
  [Update.dec, "udec_wrap"],
]);

function algebra(w: Writer): Algebra<Value> {
  return {
    binary: (op, a, b) => compute(w, op, a.type, a, like(a, b)),
    select: (condition, a, b) => w.select(condition, a, b),
  };
}

const atomic = guarded((w, inst, pointer) => {
  const { type, aux } = inst,
    update = updateOf(aux),
    bits = intType(bitWidth(type)),
    native = nativeUpdates.get(update);
  const c = w.value(inst.c), d = inst.op === Op.atomic2 ? w.value(inst.d) : c;
  const relaxed = `syncscope("${spaceOf(aux) === Space.shared ? "workgroup" : "agent"}") monotonic`;
  const align = `align ${bitWidth(type) / 8}`;
  const exchange = (expected: Value, next: Value): Value => {
    const type = typeOf({ kind: "struct", name: null, fields: [bits, i1], packed: false });
    const pair = w.op(type, `cmpxchg${volatile(inst)} ${pointer}, ${expected}, ${next} ${relaxed} monotonic, ${align}`);
    return w.op(bits, `extractvalue ${pair}, 0`);
  };
  if (native !== undefined) {
    return w.op(type, `atomicrmw${volatile(inst)} ${native} ${pointer}, ${c} ${relaxed}, ${align}`);
  }
  if (update === Update.compareExchange) return exchange(d, c);
  const first = w.op(bits, `load atomic ${printType(bits)}, ${pointer} ${relaxed}, ${align}`);
  const [old] = w.loop([first], (expected) => {
    const next = update.apply(algebra(w), w.cast("bitcast", expected, type), c, d);
    const found = exchange(expected, w.cast("bitcast", next, bits));
    return [w.compare("ne", found, expected), found];
  });
  return w.cast("bitcast", old, type);
});

/** The printers of accesses and of the ops that give addresses. */
export const memoryPrinters: Printers = {
  arguments: blockAddress,
  data: (w) => w.once("data", () => w.cast("ptrtoint", new Value(Pointer.global, w.shared.dataName), i64)),
  slot: (w, { id, imm, aux }) => w.once(`slot${id}`, () => w.binary("sub", allocate(w, imm, aux), privateBase(w))),
  load(w, inst) {
    if (!readsField(inst)) return load(w, inst);
    const value = loadField(w, inst);
    return inst.a.isAllOnes ? value : w.select(w.value(inst.a), value, zero(inst.type));
  },
  store: guarded((w, inst, pointer) =>
    w.put(`store${volatile(inst)} ${w.value(inst.c)}, ${pointer}, align ${alignmentOf(inst.aux)}`)
  ),
  atomic,
  atomic2: atomic,
};
