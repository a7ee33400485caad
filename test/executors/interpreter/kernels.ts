/** Small kernels for the interpreter's tests. */
import { interpret, type InterpreterOptions } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { parseModule } from "../../../ir/text/mod.ts";

/** How a small kernel is declared and launched. */
export interface Setting extends InterpreterOptions {
  /** The rest of the kernel's first line. */
  readonly fields?: string;
  /** What follows the kernel in the module. */
  readonly rest?: string;
  readonly grid?: number[];
  readonly block?: number[];
  /** The size of the one buffer. By default there is a word for each thread along x. */
  readonly bytes?: number;
}

/** A kernel whose `body` is given `%t`, its `threadIndex`; `%p`, a zeroed buffer; and `%own`, word `%t` of that. */
export function smallKernel(
  body: string,
  { fields = "", rest = "", grid = [1], block = [4], bytes = block[0] * 4 }: Setting = {},
) {
  const module = parseModule(`kernel @k ${fields} {
      argument buffer
    ^entry:
      %args = arguments
      %p: i64 = load constant %args
      %t = threadIndex
      %t4 = shl %t, 2
      %offset: i64 = zext %t4
      %own = add %p, %offset
      ${body.replaceAll("; ", "\n")}
    }
    ${rest.replaceAll("; ", "\n")}`);
  return { module, launch: decodeLaunch({ grid, block, args: [{ type: "u8[]", length: bytes }] }) };
}

/** The words of the buffer after a {@link smallKernel} has run. */
export function run(body: string, setting: Setting = {}): number[] {
  const { module, launch } = smallKernel(body, setting), bytes = interpret(module, launch, setting).get(0)!;
  return [...new Uint32Array(bytes.buffer, 0, bytes.length >> 2)];
}
