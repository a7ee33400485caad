/** Prints the bits of an integer or a float as an LLVM literal that reads back to the same bits. */
import { Type } from "../../types.ts";
import { shapeOf } from "../types.ts";

const view = new DataView(new ArrayBuffer(8));

function hex(value: number | bigint, digits: number): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

/** The double in `view`: in decimal where seven digits are exact, as LLVM prints it. */
function printDouble(): string {
  const value = view.getFloat64(0), decimal = Math.abs(value).toExponential(6);
  if (!Number.isFinite(value) || Number(decimal) !== Math.abs(value)) {
    return `0x${hex(view.getUint32(0), 8)}${hex(view.getUint32(4), 8)}`;
  }
  return (view.getInt32(0) < 0 ? "-" : "") + decimal.replace(/(?<=e.)\d$/, "0$&");
}

/** A value of a core type, from the low and high word of its bits. */
export function printScalar(type: Type, low: number, high: number): string {
  switch (type) {
    case Type.i1:
      return low === 0 ? "false" : "true";
    case Type.i8:
      return String(low << 24 >> 24);
    case Type.i16:
      return String(low << 16 >> 16);
    case Type.i32:
      return String(low | 0);
    case Type.f16:
      return `0xH${hex(low, 4)}`;
    case Type.f32:
      view.setInt32(0, low);
      if ((low & 0x7f800000) !== 0x7f800000) view.setFloat64(0, view.getFloat32(0));
      // A conversion would make a signalling NaN quiet.
      else return printScalar(Type.f64, low << 29, low & 0x80000000 | 0x7ff00000 | (low & 0x7fffff) >> 3);
      return printDouble();
  }
  if (type === Type.i64 && Math.abs(high | 0) < 1 << 20) return String((high | 0) * 2 ** 32 + (low >>> 0));
  view.setInt32(0, high);
  view.setInt32(4, low);
  return type === Type.i64 ? String(view.getBigInt64(0)) : printDouble();
}

/** A number of any type, from its unsigned bits. */
export function printBits(type: Type, bits: bigint): string {
  if (type <= Type.f64) return printScalar(type, Number(bits & 0xffffffffn), Number(bits >> 32n));
  const shape = shapeOf(type);
  if (shape.kind === "int") return String(BigInt.asIntN(shape.bits, bits));
  if (shape.kind !== "float") throw new TypeError(`a ${shape.kind} has no literal`);
  if (shape.bits < 128) return `0x${shape.name === "bfloat" ? "R" : "K"}${hex(bits, shape.bits / 4)}`;
  // A literal of 128 bits has its low word first.
  return `0x${shape.name === "fp128" ? "L" : "M"}${hex(BigInt.asUintN(64, bits), 16)}${hex(bits >> 64n, 16)}`;
}
