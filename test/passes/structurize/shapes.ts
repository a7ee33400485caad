/** Awkward graphs of any size, and a kernel that records each lane's way through one. */
import { decodeLaunch } from "../../../executors/launch.ts";
import { dominators } from "../../../ir/analyses/dominators.ts";
import { Builder } from "../../../ir/builder.ts";
import { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { kernel } from "../../../ir/kernel.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { addGraph } from "../../graphs.ts";
import type { RandomProgram } from "../../programs.ts";
import { Random } from "../../random.ts";

/** Each node's successors. Always taking the first one leads to a return, and lanes mostly do. */
type Successors = number[][];

const times = (n: number, node: (i: number) => number[]): Successors => Array.from({ length: n }, (_, i) => node(i));

/** Graphs with about `n` branches, by name. */
export const shapes = {
  diamonds: (n) => [...times(n * 3, (i) => i % 3 === 0 ? [i + 1, i + 2] : [i + 3 - i % 3]), []],
  "nested ifs": (n) => [...times(n, (i) => [i + 1, 2 * n - i]), ...times(n, (i) => [n + i + 1]), []],
  "early exits": (n) => [...times(n, (i) => [i + 1, n + 1]), [n + 1], []],
  "early returns": (n) => [...times(n, (i) => [i + 1, n + 1 + i]), ...times(n + 1, () => [])],
  ladder: (n) => [...times(n, (i) => [i + 1, i + 2]), [n + 1], []],
  "switch with fall-through": (
    n,
  ) => [...times(n, (i) => [i + 1, n + 1 + i]), [2 * n + 1], ...times(n, (i) => [n + i + 2]), []],
  "switch tree": (n) => [...times(n, (i) => [2 * i + 2, 2 * i + 1]), ...times(n + 1, () => [2 * n + 1]), []],
  "loop with many exits": (
    n,
  ) => [[1], ...times(n, (i) => [i + 2, n + 2 + i]), [2 * n + 2, 1], ...times(n, () => [2 * n + 2]), []],
  "nested do-whiles": (n) => [...times(n + 1, (i) => [i + 1]), ...times(n, (i) => [n + i + 2, n - i]), []],
  "continues to every level": (n) => [...times(n + 1, (i) => [i + 1]), ...times(n, (i) => [n + i + 2, i + 1]), []],
  "two-way chain": (n) => [[1, n], [2], ...times(n - 1, (i) => [i + 3, i + 1]), []],
  gotos(n) {
    const random = new Random(n), other = (i: number) => (i + 1 + random.below(n - 1)) % n + 1;
    return [...times(n, (i) => [i + 1, other(i)]), []];
  },
} satisfies Record<string, (n: number) => Successors>;

/** What a kernel made from a graph does at each node. */
export interface Work {
  /** How many values go from block to block through phis. */
  readonly values?: number;
  /** Whether it takes a ballot, so that the result tells which lanes met. */
  readonly ballots?: boolean;
}

/** A kernel with this graph. Each node mixes in a value from its immediate dominator, so values live long. */
export function kernelOf(successors: Successors, { values = 1, ballots = false }: Work = {}): RandomProgram {
  const fn = new Fn("shape", kernel({ argumentBytes: 8, arguments: [{ offset: 0, bytes: 8, holds: "buffer" }] }));
  const b = new Builder(fn), blocks = addGraph(b, successors);
  const lane = b.atEnd(fn.entry).nullary(Op.threadIndex);
  const base = b.load(Type.i64, fn.true, b.nullary(Op.arguments), 0, access(Space.constant, 8));
  const address = b.add(base, b.resize(b.shl(lane, 2), Type.i64)), tree = dominators(fn), atEnd: Inst[][] = [];
  // The first value counts down the detours that a lane may still take.
  const start = [b.i32(20), ...Array.from({ length: values }, (_, i) => b.add(lane, i))];
  const phis = blocks.map((block) => block.predecessors.length > 1 ? start.map(() => b.phi(block, Type.i32)) : []);
  for (const block of tree.preorder) {
    const above = block === fn.entry ? start : atEnd[tree.parent(block)!.id];
    const state = atEnd[block.id] = [...phis[block.id].length > 0 ? phis[block.id] : above],
      own = 1 + block.id % values;
    b.atEnd(block);
    const hash = state[own] = b.mul(b.add(b.xor(state[own], b.lshr(above[own], 9)), block.id + 1), 0x9e3779b1);
    if (ballots) state[own] = b.add(hash, b.ballot(b.ult(lane, 99), 32));
    if (block.successors.length === 0) {
      b.store(
        fn.true,
        address,
        0,
        state.reduce((x, y) => b.add(x, y)),
        access(Space.global, 4),
      );
    }
    if (block.successors.length < 2) continue;
    const detour = b.and(b.ult(hash, 2 ** 32 * Math.min(0.4, 4 / blocks.length + 0.03)), b.ne(state[0], 0));
    state[0] = b.sub(state[0], b.resize(detour, Type.i32));
    block.last!.setOperand(0, b.not(detour));
  }
  for (const { id, predecessors } of blocks) {
    phis[id].forEach((phi, i) => phi.list = predecessors.map((source) => atEnd[source.id][i]));
  }
  const launch = decodeLaunch({ grid: [1], block: [32], args: [{ type: "u32[]", length: 32 }] });
  return { module: { functions: [fn], data: null, origins: () => null }, launch };
}
