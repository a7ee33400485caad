/** Lays out control-flow graphs in layers. An edge that skips a layer goes round on the right, and one back on the left. */

/** One function's blocks: for each, its line of the listing and its successors. The entry is first. */
export type Flow = readonly (readonly [row: number, successors: readonly number[]])[];

/** A picture. Each edge enters its block at the middle of the top. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Each block's line of the listing, and the middle of its top. */
  readonly nodes: readonly (readonly [row: number, x: number, y: number])[];
  /** SVG paths: the jumps, the edges taken when a condition is true and when it is false, and those that lead back. */
  readonly paths: Readonly<Record<"jump" | "taken" | "untaken" | "back", string>>;
}

/** The size of a block's box. */
export const box = { width: 52, height: 22 } as const;
const column = 64, layerHeight = 52, laneWidth = 7, margin = 24;

/** Each block's layer: the longest way to it that takes no edge back. */
function layersOf(flow: Flow): number[] {
  const seen = new Uint8Array(flow.length), finished: number[] = [];
  for (let root = 0; root < flow.length; root++) {
    const stack = seen[root]++ > 0 ? [] : [{ block: root, next: 0 }];
    while (stack.length > 0) {
      const top = stack.at(-1)!, target = flow[top.block][1][top.next++];
      if (target === undefined) finished.push(stack.pop()!.block);
      else if (seen[target] === 0) stack.push({ block: target, next: 0 }), seen[target] = 1;
    }
  }
  const layers = flow.map(() => 0), done = new Uint8Array(flow.length);
  for (const block of finished.reverse()) {
    done[block] = 1;
    for (const target of flow[block][1]) {
      if (!done[target]) layers[target] = Math.max(layers[target], layers[block] + 1);
    }
  }
  return layers;
}

interface Edge {
  readonly from: number;
  readonly to: number;
  readonly kind: keyof Picture["paths"];
  /** For one that goes round, how far out. */
  lane?: number;
}

/** Gives edges lanes so that those in one lane do not overlap, the short ones inside. Returns how many there are. */
function assignLanes(edges: Edge[], layers: readonly number[]): number {
  const top = ({ from, to }: Edge): number => Math.min(layers[from], layers[to]);
  const bottom = ({ from, to }: Edge): number => Math.max(layers[from], layers[to]);
  const ends: number[] = [];
  for (const edge of edges.sort((a, b) => bottom(a) - bottom(b) || top(b) - top(a))) {
    const free = ends.findIndex((end) => edge.kind === "back" ? end < top(edge) : end <= top(edge));
    ends[edge.lane = free < 0 ? ends.length : free] = bottom(edge);
  }
  return ends.length;
}

/** Draws functions one below the other. */
export function draw(flows: readonly Flow[]): Picture {
  const nodes: [number, number, number][] = [], paths = { jump: "", taken: "", untaken: "", back: "" };
  let width = 0, top = margin;
  for (const flow of flows) {
    const layers = layersOf(flow), counts: number[] = [];
    const places = layers.map((layer) => (counts[layer] = (counts[layer] ?? 0) + 1) - 1);
    const edges = flow.flatMap(([, successors], from) =>
      successors.map((to, side): Edge => {
        const forward = successors.length !== 2 ? "jump" : side === 0 ? "taken" : "untaken";
        return { from, to, kind: layers[to] <= layers[from] ? "back" : forward };
      })
    );
    const left = margin + laneWidth * assignLanes(edges.filter(({ kind }) => kind === "back"), layers);
    const skipping = assignLanes(edges.filter(({ from, to }) => layers[to] > layers[from] + 1), layers);
    const columns = counts.reduce((most, count) => Math.max(most, count), 0), right = left + columns * column;
    const x = (block: number): number => left + (places[block] + (columns - counts[layers[block]] + 1) / 2) * column;
    const y = (block: number): number => top + layers[block] * layerHeight;
    flow.forEach(([row], block) => nodes.push([row, x(block), y(block)]));
    for (const { from, to, kind, lane } of edges) {
      const back = kind === "back", start = y(from) + box.height;
      if (lane === undefined) paths[kind] += `M${x(from)} ${start}L${x(to)} ${y(to) - 6}`;
      else {
        const side = back ? left - lane * laneWidth : right + lane * laneWidth;
        paths[kind] += `M${x(from) + (back ? -14 : 14)} ${start}v7H${side}V${y(to) - 13}H${x(to)}v7`;
      }
    }
    width = Math.max(width, right + skipping * laneWidth + margin);
    top += counts.length * layerHeight + margin;
  }
  return { width, height: top, nodes, paths };
}
