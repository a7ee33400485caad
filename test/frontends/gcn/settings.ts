/** What the tests of scalar, memory and control-flow instructions share: the ways to run, and the way to be refused. */
import { optimizingPipeline } from "../../../driver/default_passes.ts";
import { generationOf } from "../../../isa/amd/generation.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { assemble, lift } from "./assemble.ts";
import { processors, waveSizesOf } from "./dialect.ts";

/** Both wave sizes, as lifted and as optimised: rows of a title and options for `runLanes`. */
export const settings = ([32, 64] as const).flatMap((waveSize) =>
  [
    [`wave ${waveSize}`, { waveSize, passes: [] }],
    [`wave ${waveSize}, optimised`, { waveSize, passes: optimizingPipeline }],
  ] as const
);

/** Those, and one row for each other generation whose scalar or memory instructions differ. gfx1150 and gfx1200 take 64. */
export const everySetting = [
  ...settings.map(([title, options]) => [`gfx1030, ${title}`, { ...options, processor: "gfx1030" }] as const),
  ...[...processors, "gfx942"].filter((name) => name !== "gfx1030" && name !== "gfx906").map((processor) => {
    const waveSize = waveSizesOf(processor).at(processor > "gfx1100" ? -1 : 0)!;
    return [processor, { waveSize, passes: [], processor }] as const;
  }),
].map(([title, options]) => [title, { ...options, generation: generationOf(options.processor)! }] as const);

/** A processor's opcodes of these formats. */
export const opcodesOf = (processor, ...formats) =>
  tableFor(processor).opcodes.filter(({ format }) => formats.includes(format));

/** Whether a processor has an opcode of this meaning. */
export const has = ({ processor }, meaning) => tableFor(processor).opcodes.some((opcode) => opcode.meaning === meaning);

/** `[make(0), ..., make(count - 1)]`. */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The problems that `attempt` is refused with; none if it is not. */
export function problemsIn(attempt) {
  try {
    attempt();
    return [];
  } catch (error) {
    if (error instanceof Refusal) return error.problems;
    throw error;
  }
}

/** The problems of a kernel. */
export const problemsOf = (body, options?) => problemsIn(() => lift(assemble(body, options)));
