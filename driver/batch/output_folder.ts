/** An input's folder under a batch's output, filled as `compile` fills one. */
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join, parse } from "node:path";
import { CompileError } from "../../pipeline/diagnostic.ts";
import { type Output, writeVia } from "../files/access.ts";
import { fileStems } from "../files/names.ts";
import { peek, peekBytes } from "../files/peek.ts";
import { type FileInput, type Outcome, toFailure } from "../workers/protocol.ts";

function isThereAlready([path, content]: Output): boolean {
  try {
    const found = peek(path);
    return found.length < peekBytes && found.equals(typeof content === "string" ? Buffer.from(content) : content);
  } catch {
    return false;
  }
}

/** Where one input's kernels go. */
export class OutputFolder {
  private readonly existed: boolean;
  private stems: readonly string[] | undefined;

  constructor(private readonly input: FileInput, private readonly extension: string) {
    this.existed = existsSync(input.folder);
  }

  /** Writes the files of one of `units`, but for those that are right already. The outcome comes back without them. */
  deliver({ code, reflection, ...rest }: Outcome, units: readonly (string | null)[], index: number): Outcome {
    if (code === undefined) return rest;
    this.stems ??= fileStems(units.map((kernel) => kernel ?? parse(this.input.path).name));
    const path = join(this.input.folder, this.stems[index]), outputs: Output[] = [[path + this.extension, code]];
    // The reflection first, so that whoever finds the code finds both.
    if (reflection !== undefined) outputs.unshift([`${path}.json`, reflection]);
    const wrong = this.existed ? outputs.filter((output) => !isThereAlready(output)) : outputs;
    for (let tries = 0;; tries++) {
      try {
        writeVia(tries === 0 ? this.input.drafts : undefined, wrong, []);
        return rest;
      } catch (thrown) {
        if (!(thrown instanceof CompileError)) throw thrown;
        // Another batch may have swept the drafts away as it started, or the folder may be on another disk.
        if (tries === 1) return { ...rest, cached: false, failure: toFailure(thrown) };
      }
    }
  }
}
