/**
 * Code that loads many elements and stores them back much later would hold two registers for the address of each. Where
 * there are many, each store gets its own copy of the one or two instructions that make its address from a shared index.
 */
import { accessesTo } from "../../../ir/accesses.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";

/** Up to this many addresses are better kept than made again. */
const mostKept = 12;

const isWidened = ({ op }: Inst): boolean => op === Op.zext || op === Op.sext;

const isElement = (index: Inst): boolean =>
  isWidened(index) || (index.op === Op.shl && index.b.isConstant && isWidened(index.a));

/** A copy of the conversions, and of the steps with a constant, that lead to a value. */
function copyOfIndex(b: Builder, value: Inst, depth: number): Inst {
  const { op, type } = value, isStep = (op === Op.shl || op === Op.add || op === Op.or) && value.b.isConstant;
  if (depth === 0 || !(isStep || isWidened(value))) return value;
  return b.create(op, type, copyOfIndex(b, value.a, depth - 1), isStep ? value.b : null);
}

/** Does so, if it pays. */
export function remakeAddresses(b: Builder): void {
  const accesses = accessesTo(b.fn, Space.global);
  if (accesses.length <= 2 * mostKept) return;
  const loaded = new Set(accesses.filter(({ op }) => op === Op.load).map((load) => load.b.id));
  const stores = accesses.filter(({ op, b: address }) =>
    op === Op.store && loaded.has(address.id) && address.op === Op.add && isElement(address.b)
  );
  if (new Set(stores.map((store) => store.b.id)).size <= mostKept) return;
  for (const store of stores) {
    const { a: base, b: index, type } = store.b;
    store.setOperand(1, b.before(store).create(Op.add, type, base, copyOfIndex(b, index, 3)));
  }
}
