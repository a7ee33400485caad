/** Strongly connected components, by Tarjan's algorithm with a stack of its own. */
import { int32Table } from "../side_tables.ts";

/**
 * By id, the number of each node's component; 0 for a node that the roots do not reach. No edge leads to a higher number.
 *
 * @param size One more than the highest id.
 */
export function components<Node extends { readonly id: number }>(
  size: number,
  roots: readonly Node[],
  edgesOf: (node: Node) => readonly Node[],
): Int32Array {
  const component = int32Table(size), number = int32Table(size), low = int32Table(size);
  const open: number[] = [], path: { readonly id: number; readonly edges: readonly Node[]; followed: number }[] = [];
  let entered = 0, closed = 0;
  function enter(node: Node): void {
    number[node.id] = low[node.id] = ++entered;
    open.push(node.id);
    path.push({ id: node.id, edges: edgesOf(node), followed: 0 });
  }
  for (const root of roots) {
    if (number[root.id] === 0) enter(root);
    while (path.length > 0) {
      const step = path[path.length - 1], { id, edges } = step;
      if (step.followed === edges.length) {
        path.pop();
        if (low[id] === number[id]) closed++;
        while (low[id] === number[id] && component[id] === 0) component[open.pop()!] = closed;
        continue;
      }
      const next = edges[step.followed];
      if (number[next.id] === 0) {
        enter(next);
        continue;
      }
      if (component[next.id] === 0) low[id] = Math.min(low[id], low[next.id]);
      step.followed++;
    }
  }
  return component;
}
