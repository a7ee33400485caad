/** An input that its front end has opened, ready to give kernels to any number of pipelines. */
import { explainThrow } from "./blame.ts";
import { type CompileError, inputError, listNames } from "./diagnostic.ts";
import type { Frontend, Program, Source } from "./plugin.ts";

/** An opened input. */
export class Input {
  /** What to call it in messages. */
  readonly name: string;
  /** What to call its environment. */
  readonly environmentName: string | undefined;
  readonly frontend: Frontend;
  readonly program: Program;
  private readonly known: ReadonlySet<string>;

  /** Opens a source, or throws a `CompileError`. */
  constructor(frontend: Frontend, source: Source) {
    this.name = source.name;
    this.environmentName = source.environmentName;
    this.frontend = frontend;
    try {
      this.program = frontend.open(source);
      if (!Array.isArray(this.program?.kernels) || typeof this.program.load !== "function") {
        throw new TypeError("`open` must return `{ kernels, load }`: a list of names, and a function");
      }
      this.known = new Set(this.program.kernels);
    } catch (thrown) {
      throw explainThrow(thrown, frontend.name, { input: source.name, environment: source.environmentName });
    }
  }

  /** Throws unless the input has this kernel. */
  expectKernel(kernel: string): void {
    if (!this.known.has(kernel)) throw this.kernelError(`there is no kernel named \`${kernel}\``);
  }

  /** An error about the choice of kernel, which lists the ones that there are. */
  kernelError(message: string): CompileError {
    const { kernels } = this.program;
    const choice = kernels.length === 0 ? "the input has no kernels" : `the input has ${listNames(kernels)}`;
    return inputError(this.name, message, choice);
  }
}
