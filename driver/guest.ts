/** Replaces a live guest by the few bits of it that a compile depends on. */
import { type Guest, questionOf } from "../ir/graphics/guest.ts";
import { explainThrow } from "../pipeline/blame.ts";
import { defaultHost } from "../pipeline/host.ts";
import type { Source } from "../pipeline/plugin.ts";
import { loweringPipeline } from "./default_passes.ts";
import { checkOptions, type ReadOptions } from "./options.ts";
import { chosenKernels, openInput } from "./session.ts";

/**
 * A source that compiles just as this one would in this guest, and is plain data, so that it can be cached and sent to a
 * worker. It holds only the bits that decide what the code means, such as a texture's shape: two draws whose descriptors
 * differ in nothing else give equal sources. It lifts one kernel to find them, and throws a `CompileError` if it cannot.
 */
export function withGuest(source: Source, guest: Guest, options: ReadOptions = {}): Source {
  const input = openInput({ ...source, guest }, checkOptions(options), options),
    kernels = chosenKernels(input, options);
  if (kernels.length !== 1) throw input.kernelError("a guest belongs to one kernel, so `kernels` must name one");
  input.expectKernel(kernels[0]);
  try {
    const context = { host: defaultHost, warn() {} }, module = input.program.load(kernels, context);
    // LLVM IR is asked about its descriptors only as it is lowered.
    for (const pass of module.detail === undefined ? [] : loweringPipeline) {
      if (pass.runModule !== undefined) pass.runModule(module, { ...context, module });
      else for (const fn of module.functions) if (fn.blocks.length > 0) pass.run(fn, { ...context, module });
    }
    const { functions } = module;
    const assumptions = functions.flatMap(({ kernel }) => kernel?.resources?.assumptions ?? []);
    return {
      ...source,
      guest: { answers: Object.fromEntries(assumptions.map((each) => [questionOf(each), each.equals])) },
    };
  } catch (thrown) {
    const scene = { input: input.name, environment: input.environmentName, kernel: kernels[0] };
    throw explainThrow(thrown, input.frontend.name, scene);
  }
}
