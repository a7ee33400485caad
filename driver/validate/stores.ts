/** Traces a difference between two results back to the stores that made it. */
import type { Write } from "../../executors/interpreter/mod.ts";
import type { Launch } from "../../executors/launch.ts";
import { describe } from "../../executors/launch_comparison.ts";
import { locate, type Scene } from "../../pipeline/blame.ts";
import type { Finding } from "../../pipeline/diagnostic.ts";
import type { Work } from "../../pipeline/work.ts";
import type { Difference } from "./differences.ts";
import { type Run, runOf } from "./runs.ts";

/** By argument, and then by element, the last write to it and when that was. */
type Writers = Map<number, Write & { readonly time: number } | null>[];

/** The most elements of a buffer that are traced. */
const mostTraced = 1 << 16;

function* lastWriters(run: Run | undefined, launch: Launch, differences: readonly Difference[]): Work<Writers> {
  const writers: Writers = [], masks: Uint8Array[] = [], sizes: number[] = [];
  for (const { argument, before, after, indices } of differences) {
    writers[argument] = new Map(indices.slice(0, mostTraced).map((index) => [index, null]));
    masks[argument] = before.bytes.map((byte, offset) => byte ^ after.bytes[offset]);
    sizes[argument] = before.width / 8;
  }
  let time = 0;
  function onWrite(write: Write): void {
    const { argument, offset, size } = write;
    time++;
    for (let at = offset; at < offset + size; at++) {
      const index = Math.floor(at / sizes[argument]);
      if (masks[argument]?.[at] && writers[argument].has(index)) writers[argument].set(index, { ...write, time });
    }
  }
  if (run !== undefined) yield* runOf(run.module, launch, { onWrite, maxSteps: run.steps });
  return writers;
}

/**
 * Findings for the differing element that was settled first: the store that did so in each run, and what it left.
 *
 * @param later Absent if the later result did not come from the interpreter.
 */
export function* firstDifferingStore(
  differences: readonly Difference[],
  launch: Launch,
  scene: Scene & { readonly launch: string; readonly step: string },
  earlier: Run,
  later?: Run,
): Work<Finding[]> {
  const old = yield* lastWriters(earlier, launch, differences), now = yield* lastWriters(later, launch, differences);
  let first = { difference: differences[0], index: differences[0].indices[0], time: Infinity };
  for (const difference of differences) {
    for (const [index, write] of now[difference.argument]) {
      const time = (write ?? old[difference.argument].get(index))?.time ?? Infinity;
      if (time < first.time) first = { difference, index, time };
    }
  }
  const { difference: { argument, before, after }, index } = first, element = `args[${argument}][${index}]`;
  const [was, is] = [before, after].map((elements) => describe(elements, index));

  function store(writers: Writers, run: Run | undefined, what: string): Finding[] {
    const write = writers[argument].get(index);
    if (!write) return [];
    const message = `${what} in workgroup [${write.group.join(", ")}], lane ${write.lane}`;
    return [locate({ message, inst: write.inst }, { ...scene, module: run!.module })];
  }
  const count = differences.reduce((sum, { indices }) => sum + indices.length, 0);
  const unwritten = later !== undefined && !now[argument].get(index) ? ", which nothing writes now," : "";
  const others = count > 1 ? `; ${count} elements differ in all` : "";
  return [
    ...store(now, later, `after \`${scene.step}\`, leaves ${is}`),
    ...store(old, earlier, `before \`${scene.step}\`, left ${was}`),
    { input: scene.launch, message: `${element}${unwritten} is ${is}, and was ${was}${others}` },
  ];
}
