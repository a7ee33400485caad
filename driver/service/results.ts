/** From a job's answers to what its caller is given. */
import type { CompileError } from "../../pipeline/diagnostic.ts";
import type { KernelResult } from "../compile.ts";
import { type Answer, fromFailure } from "../workers/protocol.ts";

/** What came of a kernel, and whether it came from the cache. */
export type CachedResult = KernelResult & { readonly cached: boolean };

/** The kernels of a source. Throws if the options are wrong or the input cannot be opened. */
export function kernelResults(answers: readonly Answer[]): CachedResult[] {
  if (answers[0].failure !== undefined) throw fromFailure(answers[0].failure);
  return answers.flatMap(({ outcomes }) => outcomes!).map(({ kernel, cached, warnings, failure, code, reflection }) => {
    const common = { kernel: kernel ?? "", cached, warnings };
    if (failure !== undefined) return { ...common, ok: false, error: fromFailure(failure) as CompileError };
    return {
      ...common,
      ok: true,
      // A copy is aligned, and is not a view of the whole message.
      code: typeof code === "string" ? code : new Uint8Array(code!),
      reflection: reflection === undefined ? undefined : JSON.parse(reflection),
    };
  });
}
