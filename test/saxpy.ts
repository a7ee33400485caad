/** The example kernel, as the input of tests about everything but compiling it well. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Source } from "../pipeline/plugin.ts";

/** The root of the repository, with a slash at its end. */
export const root = fileURLToPath(new URL("..", import.meta.url));

/** The path of the code object. */
export const saxpyPath = `${root}examples/saxpy/saxpy.hsaco`;

/** The path of its launch. */
export const saxpyLaunchPath = `${root}examples/saxpy/launch.json`;

/** The code object. */
export const saxpy: Source = { name: "saxpy.hsaco", bytes: new Uint8Array(readFileSync(saxpyPath)) };

/** IR text as an input. */
export function irSource(text: string): Source {
  return { name: "test.ir", bytes: new TextEncoder().encode(text) };
}

/** A kernel, as IR text, that stores a number in its one buffer. */
export function storingKernel(name: string, value = 7): string {
  return `kernel @${JSON.stringify(name)} {
  argument buffer
^entry:
  %args = arguments
  %p: i64 = load constant %args + 0
  store global %p, ${value}
  return
}
`;
}

/** What a call throws. */
export function thrownBy(call: () => unknown): Error {
  try {
    call();
  } catch (thrown) {
    return thrown as Error;
  }
  throw new Error("nothing was thrown");
}
