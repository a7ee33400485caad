/** Writes kernels of awkward shapes and any size as LLVM IR, which can say them all. Every branch is divergent. */

/** Each node's successors. The last node returns. */
type Graph = (readonly number[])[];

const times = (count: number, node: (i: number) => number[]): Graph => Array.from({ length: count }, (_, i) => node(i));

/** Nests are this deep, and follow one another: no host takes one of any depth. */
const depth = 200;

function nests(count: number, nest: (first: number) => Graph): Graph {
  const graph: Graph = [];
  while (graph.length < 2 * count) graph.push(...nest(graph.length));
  return graph;
}

/** Graphs with about `count` branches, by name. */
export const shapes: Readonly<Record<string, (count: number) => Graph>> = {
  "branches in a row": (count) => times(count * 3, (i) => i % 3 === 0 ? [i + 1, i + 2] : [i + 3 - i % 3]),
  "early exits": (count) => times(count, (i) => [i + 1, count + 1]).concat([[count + 1]]),
  "one nest of ifs": (
    count,
  ) => [...times(count, (i) => [i + 1, 2 * count - i]), ...times(count, (i) => [count + i + 1])],
  "nests of loops": (count) =>
    nests(count, (at) => [
      ...times(depth + 1, (i) => [at + i + 1]),
      ...times(depth, (i) => [at + depth + i + 2, at + depth - i]),
    ]),
  "one switch": (count) => [Array.from({ length: count }, (_, i) => i + 1), ...times(count, () => [count + 1])],
  "an irreducible loop": (count) => [[1, count], [2], ...times(count - 1, (i) => [i + 3, i + 1])],
};

function terminator(node: number, successors: readonly number[]): string {
  const [first, ...others] = successors.map((next) => `label %n${next}`);
  if (others.length === 0) return `br ${first}`;
  if (others.length === 1) {
    return `%c${node} = icmp ult i32 %z${node}, %lane\n  br i1 %c${node}, ${first}, ${others[0]}`;
  }
  return `switch i32 %z${node}, ${first} [${others.map((label, i) => `i32 ${3 * i}, ${label}`).join("\n    ")}]`;
}

/** A kernel that stirs one value at each node of a graph. */
export function kernelOf(graph: Graph): string {
  const nodes = graph.map((successors, node) =>
    `n${node}:
  %x${node} = load i32, ptr addrspace(5) %state
  %y${node} = mul i32 %x${node}, ${2 * node + 3}
  %z${node} = xor i32 %y${node}, %lane
  store i32 %z${node}, ptr addrspace(5) %state
  ${terminator(node, successors)}`
  );
  return `target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @shape(ptr addrspace(1) %out) {
  %state = alloca i32, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %lane, ptr addrspace(5) %state
  br label %n0
${nodes.join("\n")}
n${graph.length}:
  %result = load i32, ptr addrspace(5) %state
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %own
  ret void
}
`;
}
