/** The facts about a launch, from the implicit arguments of a code object of version 5 and the dispatch packet. */
import { implicitFields } from "../../../ir/formulas/dispatch_packet.ts";
import type { ArgumentField, Holding } from "../../../ir/kernel.ts";
import { intType, Type } from "../../../ir/types.ts";
import { integer, Pointer, type Value, type Writer } from "./writer.ts";

const { i32, i64 } = Type;

function segment(w: Writer, name: string): Value {
  return w.once(name, () => w.intrinsic(`amdgcn.${name}.ptr`, Pointer.constant));
}

/** The start of the kernel's own arguments. */
export function kernargSegment(w: Writer): Value {
  return segment(w, "kernarg.segment");
}

function implicit(w: Writer, { offset, bytes, holds }: ArgumentField): Value {
  return w.once(
    holds,
    () => w.resize(w.load(intType(8 * bytes), w.offset(segment(w, "implicitarg"), offset), bytes), i32),
  );
}

/** The grid's size in workgroups. */
export function groupCount(w: Writer, axis: number): Value {
  return implicit(w, implicitFields[axis]);
}

/** The workgroup's size in threads. */
export function groupSize(w: Writer, axis: number): Value {
  const { block } = w.kernel;
  return block === null ? implicit(w, implicitFields[3 + axis]) : integer(i32, block[axis]);
}

function sharedBytes(w: Writer): Value {
  return w.once("sharedBytes", () => w.load(i32, w.offset(segment(w, "dispatch"), 28), 4));
}

/** What a field that the host fills in holds, unless that is an address. */
export function launchFact(w: Writer, holds: Holding): Value {
  const axis = "xyz".indexOf(holds.at(-1)!);
  if (holds.startsWith("gridSize")) {
    return w.binary("mul", w.resize(groupCount(w, axis), i64), w.resize(groupSize(w, axis), i64));
  }
  if (holds.startsWith("groupSize")) return groupSize(w, axis);
  if (holds === "sharedBytes") return sharedBytes(w);
  if (holds === "dynamicSharedBytes") return w.binary("sub", sharedBytes(w), w.kernel.sharedBytes);
  return implicit(w, implicitFields.find((field) => field.holds === holds)!);
}
