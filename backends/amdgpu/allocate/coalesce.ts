/**
 * Gathers registers into *groups*, each of which is given one place, so that the moves between its members vanish. A
 * member lies at an offset within the widest one: the parts of a tuple are made where the tuple needs them. A group has
 * a range for each dword, so what is dead of it leaves room for others.
 */
import { int32Table } from "../../../ir/side_tables.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { File, isVirtual, offsetOf, registerOf } from "../mir/operand.ts";
import type { Liveness } from "./liveness.ts";
import type { Points } from "./points.ts";
import { interferes, type Range, unite } from "./range.ts";

/** What the number of a register of this file and width must be a multiple of. */
export function alignmentOf(file: File, dwords: number): number {
  return file === File.vector || dwords === 1 ? 1 : dwords === 2 ? 2 : 4;
}

/** A union-find of registers. A group is named by its widest member, whose units hold the group's ranges. */
export class Groups {
  readonly #points: Points;
  readonly #ranges: Range[];
  readonly #parents: Int32Array;
  /** By register, where it lies in its parent. */
  readonly #offsets: Int32Array;

  constructor(points: Points, { ranges, needed }: Liveness) {
    const { program: { blocks, files, fixed }, starts, firstMove, to, from } = points;
    this.#points = points;
    this.#ranges = ranges;
    this.#parents = int32Table(files.length);
    this.#offsets = int32Table(files.length);
    for (let register = 0; register < files.length; register++) this.#parents[register] = register;
    // The moves that run most often have the first choice.
    const hasLoops = blocks.some(({ loopDepth }) => loopDepth > 0);
    for (const { id } of hasLoops ? blocks.toSorted((a, b) => b.loopDepth - a.loopDepth) : blocks) {
      for (let move = firstMove[starts[id]]; move < firstMove[starts[id + 1]]; move++) {
        if (needed[move] === 0 || !isVirtual(to[move]) || !isVirtual(from[move])) continue;
        const a = registerOf(to[move]), b = registerOf(from[move]);
        if (files[a] === files[b] && fixed[a] === NONE && fixed[b] === NONE) this.#merge(to[move], from[move]);
      }
    }
  }

  /** The group of a register. */
  find(register: number): number {
    const parents = this.#parents, offsets = this.#offsets;
    let root = register, offset = 0;
    for (; parents[root] !== root; root = parents[root]) offset += offsets[root];
    for (let at = register; at !== root;) {
      const next = parents[at], own = offsets[at];
      parents[at] = root;
      offsets[at] = offset;
      offset -= own;
      at = next;
    }
    return root;
  }

  /** Where a register lies in its group. `find` must have been asked about it since the last merge. */
  offsetIn(register: number): number {
    return this.#offsets[register];
  }

  /** Puts two dwords in one place, if that keeps every value. */
  #merge(first: number, second: number): void {
    const { program: { widths, files }, firstUnit } = this.#points, ranges = this.#ranges;
    const a = this.find(registerOf(first)), b = this.find(registerOf(second));
    if (a === b) return;
    const distance = this.#offsets[registerOf(first)] + offsetOf(first) - this.#offsets[registerOf(second)] -
      offsetOf(second);
    const outer = widths[a] >= widths[b] ? a : b, inner = a + b - outer, at = outer === a ? distance : -distance;
    const dwords = widths[inner], into = firstUnit[outer] + at, own = firstUnit[inner];
    if (at < 0 || at + dwords > widths[outer] || at % alignmentOf(files[inner], dwords) !== 0) return;
    for (let i = 0; i < dwords; i++) if (interferes(ranges[into + i], ranges[own + i])) return;
    for (let i = 0; i < dwords; i++) ranges[into + i] = unite(ranges[into + i], ranges[own + i]);
    this.#parents[inner] = outer;
    this.#offsets[inner] = at;
  }
}
