/** An input's folder under a batch's output, filled as `compile` fills one. */
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { CompileError } from "../../pipeline/diagnostic.ts";
import { inspect, type Output, writeTogether } from "../files/access.ts";
import { sweepDrafts } from "../files/drafts.ts";
import { fileStems } from "../files/names.ts";
import { type FileInput, type Outcome, toFailure } from "../workers/protocol.ts";

function isThereAlready([path, content]: Output): boolean {
  const bytes = typeof content === "string" ? Buffer.from(content) : content, stats = inspect(path);
  try {
    return stats !== undefined && stats.isFile() && stats.size === bytes.length && readFileSync(path).equals(bytes);
  } catch {
    return false;
  }
}

/** Where one input's kernels go. */
export class OutputFolder {
  private readonly existed: boolean;
  private stems: readonly string[] | undefined;

  constructor(private readonly input: FileInput, private readonly extension: string) {
    this.existed = inspect(input.folder) !== undefined;
  }

  /** Removes what a batch that was killed left half written. */
  sweep(): void {
    if (this.existed) sweepDrafts(this.input.folder);
  }

  /** Writes the files of one of `units`, but for those that are right already. The outcome comes back without them. */
  deliver({ code, reflection, ...rest }: Outcome, units: readonly (string | null)[], index: number): Outcome {
    if (code === undefined) return rest;
    this.stems ??= fileStems(units.map((kernel) => kernel ?? parse(this.input.path).name));
    const path = join(this.input.folder, this.stems[index]), outputs: Output[] = [[path + this.extension, code]];
    // The reflection first, so that whoever finds the code finds both.
    if (reflection !== undefined) outputs.unshift([`${path}.json`, reflection]);
    for (let tries = 0;; tries++) {
      try {
        writeTogether(this.existed ? outputs.filter((output) => !isThereAlready(output)) : outputs);
        return rest;
      } catch (thrown) {
        if (!(thrown instanceof CompileError)) throw thrown;
        // Another batch with the same output may have swept our drafts away, which it does once.
        if (tries === 2) return { ...rest, cached: false, failure: toFailure(thrown) };
      }
    }
  }
}
