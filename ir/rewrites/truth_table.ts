/** Compilers split a mask into the lanes of several paths, and later or them together. A truth table finds the whole. */
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";

/** The columns of a table over five variables, a bit for each row. */
const variables = [0xaaaaaaaa | 0, 0xcccccccc | 0, 0xf0f0f0f0 | 0, 0xff00ff00 | 0, 0xffff0000 | 0];
const maxInner = 12;

function isLogic({ op }: Inst): boolean {
  return op === Op.and || op === Op.or || op === Op.not;
}

/** If `x | y` is true, or equals a value that went into it, that value. */
export function rejoined(fn: Fn, x: Inst, y: Inst): Inst | null {
  if (!isLogic(x) && !isLogic(y)) return null;
  // Opening the latest value first reaches what the two sides share before the variables run out.
  let leaves = [x, y];
  const inner: Inst[] = [];
  while (inner.length < maxInner) {
    let latest: Inst | null = null;
    for (const leaf of leaves) if (isLogic(leaf) && (latest === null || leaf.id > latest.id)) latest = leaf;
    if (latest === null) break;
    const opened = leaves.filter((leaf) => leaf !== latest);
    for (let i = latest.operandCount - 1; i >= 0; i--) {
      const operand = latest.operand(i);
      if (!opened.includes(operand) && !inner.includes(operand)) opened.push(operand);
    }
    if (opened.length > variables.length) break;
    inner.push(latest);
    leaves = opened;
  }

  const nodes = leaves.slice(), columns = variables.slice(0, leaves.length);
  const column = (value: Inst): number => {
    const index = nodes.indexOf(value);
    if (index >= 0) return columns[index];
    const slot = nodes.push(value) - 1, a = column(value.a);
    return columns[slot] = value.op === Op.not ? ~a : value.op === Op.and ? a & column(value.b) : a | column(value.b);
  };
  const union = column(x) | column(y);
  return union === -1 ? fn.true : nodes[columns.indexOf(union)] ?? null;
}
