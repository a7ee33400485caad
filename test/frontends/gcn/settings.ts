/** What the tests of scalar, memory and control-flow instructions share: the ways to run, and the way to be refused. */
import { optimizingPipeline } from "../../../driver/default_passes.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { assemble, lift } from "./assemble.ts";

/** Both wave sizes, as lifted and as optimised: rows of a title and options for `runLanes`. */
export const settings = ([32, 64] as const).flatMap((waveSize) =>
  [
    [`wave ${waveSize}`, { waveSize, passes: [] }],
    [`wave ${waveSize}, optimised`, { waveSize, passes: optimizingPipeline }],
  ] as const
);

/** The opcodes of these formats. */
export const opcodesOf = (...formats) => tableFor("gfx1030").opcodes.filter(({ format }) => formats.includes(format));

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
