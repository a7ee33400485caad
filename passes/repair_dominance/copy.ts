/** Copies an instruction to a place that the tests guarding the original may not guard. */
import type { Builder } from "../../ir/builder.ts";
import { bitsOf, elementOf } from "../../ir/checks/general/kinds.ts";
import { type Constant, Detail, type Name } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import { shapeOf, typeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Type } from "../../ir/types.ts";

/** The name of a value that stands for `value`. The printer tells equal names apart. */
export function derivedName(value: Inst, suffix: string): Name | null {
  const name = value.detail?.name ?? null;
  return name === null ? null : `${typeof name === "number" ? "v" : ""}${name}.${suffix}`;
}

/** A copy of an instruction with other operands, at the builder's position. */
export function copyOf(b: Builder, value: Inst, operands: Inst[]): Inst {
  const { op, type, imm, aux, detail } = value;
  if (!op.general) {
    const [first, second, third, fourth] = operands;
    return b.create(op, type, first, second, third, fourth, imm, aux);
  }
  const signed = op === General.sdiv || op === General.srem;
  if (signed || op === General.udiv || op === General.urem) operands = harmless(b, operands, signed);
  const own = Object.assign(new Detail(), detail, { name: derivedName(value, "again") });
  // Attachments such as `!noundef` and `!range` are promises about what the slot held when the original ran.
  if (op === General.load) own.metadata = /!dbg !\d+/.exec(own.metadata)?.[0] ?? "";
  return b.general(op, type, operands, own);
}

function maker(b: Builder): (op: OpInfo, type: Type, operands: Inst[], detail?: Partial<Detail>) => Inst {
  return (op, type, operands, detail) => b.general(op, type, operands, Object.assign(new Detail(), detail));
}

/** An address to load a `loaded` from: `address` if that lies within an `alloca`, and else the start of it. */
export function within(b: Builder, slot: Inst, address: Inst, loaded: Type): Inst {
  const { type } = address, make = maker(b), { elementType } = slot.detail!;
  const start = slot.type === type ? slot : make(General.addrspacecast, type, [slot]);
  const count = slot.operandCount > 0 ? slot.operand(0) : b.i32(1);
  const end = make(General.getelementptr, type, [start, count], { elementType });
  const last = make(General.getelementptr, type, [end, b.i32(-1)], { elementType: loaded });
  address = make(General.freeze, type, [address]);
  const low = make(General.icmp, Type.i1, [address, start], { predicate: "uge" });
  const high = make(General.icmp, Type.i1, [address, last], { predicate: "ule" });
  return make(General.select, type, [make(General.and, Type.i1, [low, high]), address, start]);
}

/** The operands of a division, with the divisor 1 where the division would be undefined and might trap. */
function harmless(b: Builder, [dividend, divisor]: Inst[], signed: boolean): Inst[] {
  if (divisor.isConstant && !divisor.isZero && !(signed && divisor.isAllOnes)) return [dividend, divisor];
  const { type } = divisor, shape = shapeOf(type), width = bitsOf(type);
  const truth = shape.kind === "vector" ? typeOf({ ...shape, element: Type.i1 }) : Type.i1;
  const make = maker(b);
  function constant(bits: bigint): Inst {
    const element: Constant = { type: elementOf(type), kind: "bits", bits: BigInt.asUintN(width, bits) };
    return b.fn.generalConstant(shape.kind === "vector" ? { type, kind: "splat", element } : element);
  }
  const equals = (value: Inst, bits: bigint): Inst =>
    make(General.icmp, truth, [value, constant(bits)], { predicate: "eq" });

  divisor = make(General.freeze, type, [divisor]);
  let traps = equals(divisor, 0n);
  if (signed) {
    dividend = make(General.freeze, type, [dividend]);
    const overflows = make(General.and, truth, [equals(dividend, 1n << BigInt(width - 1)), equals(divisor, -1n)]);
    traps = make(General.or, truth, [traps, overflows]);
  }
  return [dividend, make(General.select, type, [traps, constant(1n), divisor])];
}
