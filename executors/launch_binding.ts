/** Fits a launch to a kernel: the checks, the argument block and the module's data. Every executor shares these. */
import type { ArgumentField, Holding, Kernel } from "../ir/kernel.ts";
import type { Data } from "../ir/module.ts";
import { type Argument, type Launch, LaunchError } from "./launch.ts";
import { elementBytes } from "./launch_elements.ts";

/** What a launch must fit. It is plain data, so a back end's reflection can supply it. */
export type KernelInterface = Pick<
  Kernel,
  "arguments" | "argumentBytes" | "sharedBytes" | "maxThreads" | "block" | "resources"
>;

/** Where an executor has put things. */
export interface Addresses {
  /** The argument block itself. */
  readonly block: bigint;
  /** The buffer of the argument with this index. */
  buffer(index: number): bigint;
}

/** The name, among an input's kernels, of the one that a launch runs. Throws a `LaunchError`. */
export function chooseKernel(names: readonly string[], launch: Pick<Launch, "kernel">): string {
  const name = launch.kernel ?? (names.length === 1 ? names[0] : undefined);
  if (name !== undefined && names.includes(name)) return name;
  if (names.length === 0) throw new LaunchError("kernel", "the input has no kernel to launch");
  const listed = names.slice(0, 20).map((known) => JSON.stringify(known)).join(", ") +
    (names.length > 20 ? ", ..." : "");
  const fault = name === undefined ? "the launch must name its kernel" : `there is no kernel ${JSON.stringify(name)}`;
  throw new LaunchError("kernel", `${fault}; the input has ${listed}`);
}

/** The threads in each workgroup of a launch. */
export function threadsInGroup({ block }: Pick<Launch, "block">): number {
  return block[0] * block[1] * block[2];
}

/** The fields that the launch's arguments go into, in order. */
function explicitFields(kernel: KernelInterface, launch: Launch): ArgumentField[] {
  return kernel.arguments.flatMap((field) => {
    if (field.holds === "packed") return unpack(field, launch);
    return field.holds === "value" || field.holds === "buffer" ? [field] : [];
  });
}

/** Splits a `packed` field into one for each argument, at its natural alignment. */
function unpack(packed: ArgumentField, launch: Launch): ArgumentField[] {
  let end = 0;
  return launch.args.map((argument, index) => {
    const alignment = argument.buffer ? 8 : elementBytes(argument.type);
    const start = Math.ceil(end / alignment) * alignment, bytes = argument.buffer ? 8 : argument.bytes.length;
    end = start + bytes;
    if (end > packed.bytes) {
      throw new LaunchError(`args[${index}]`, `the kernel takes ${packed.bytes} bytes of arguments in all`);
    }
    return { offset: packed.offset + start, bytes, holds: "value" };
  });
}

function misfit(field: ArgumentField, argument: Argument): string | null {
  if (field.holds === "buffer") return argument.buffer ? null : "the kernel takes a buffer here, not a value";
  // Raw code and some metadata cannot tell an address from any other 8 bytes.
  if (field.bytes === (argument.buffer ? 8 : argument.bytes.length)) return null;
  return `the kernel takes a ${field.bytes}-byte value here, not a ${
    argument.buffer ? "buffer" : `${argument.bytes.length}-byte one`
  }`;
}

/** Throws a `LaunchError` if a back end's reflection is that of a stage, or lists something to bind. */
export function checkUnbound(
  { stage, bindings = [] }: { stage?: { kind: string }; bindings?: readonly unknown[] },
): void {
  if (stage === undefined && bindings.length === 0) return;
  const what = stage === undefined ? "has images to bind" : `is a ${stage.kind} stage`;
  throw new LaunchError("kernel", `the kernel ${what}, so a launch cannot run it; a scene for \`draw\` can`);
}

/** Throws a `LaunchError` unless the launch's workgroup size and arguments are what the kernel takes. */
export function checkLaunch(kernel: KernelInterface, launch: Launch): void {
  if (kernel.resources !== undefined && kernel.resources.fields.length > 0) {
    throw new LaunchError("kernel", "the kernel reads user data or descriptors, which a launch does not give");
  }
  if (kernel.block?.some((size, axis) => size !== launch.block[axis])) {
    throw new LaunchError("block", `the kernel only runs in workgroups of [${kernel.block.join(", ")}]`);
  }
  const threads = threadsInGroup(launch);
  if (threads > kernel.maxThreads) {
    throw new LaunchError("block", `${threads} threads in a workgroup, but the kernel allows ${kernel.maxThreads}`);
  }
  const fields = explicitFields(kernel, launch);
  if (fields.length !== launch.args.length) {
    const taken = `${fields.length} argument${fields.length === 1 ? "" : "s"}`;
    throw new LaunchError("args", `the kernel takes ${taken}, but the launch gives ${launch.args.length}`);
  }
  fields.forEach((field, index) => {
    const fault = misfit(field, launch.args[index]);
    if (fault !== null) throw new LaunchError(`args[${index}]`, fault);
  });
}

/** The size of the argument block as it is bound. Compilers widen scalar loads up to a 64-byte boundary. */
export function argumentBlockBytes(kernel: Pick<Kernel, "argumentBytes">): number {
  return Math.max(1, Math.ceil(kernel.argumentBytes / 64)) * 64;
}

type Fact = Exclude<Holding, "value" | "buffer" | "packed" | "constant">;

function facts(kernel: KernelInterface, launch: Launch, addresses: Addresses): Record<Fact, number | bigint> {
  const { grid, block, sharedBytes } = launch, [x, y, z] = grid.map((groups, axis) => groups * block[axis]);
  return {
    "groupCount.x": grid[0],
    "groupCount.y": grid[1],
    "groupCount.z": grid[2],
    "groupSize.x": block[0],
    "groupSize.y": block[1],
    "groupSize.z": block[2],
    "gridSize.x": x,
    "gridSize.y": y,
    "gridSize.z": z,
    dimensions: z > 1 ? 3 : y > 1 ? 2 : 1,
    dynamicSharedBytes: sharedBytes,
    sharedBytes: kernel.sharedBytes + sharedBytes,
    argumentsAddress: addresses.block,
  };
}

function putInteger(target: Uint8Array, offset: number, bytes: number, value: number | bigint): void {
  for (let i = 0, rest = BigInt(value); i < bytes; i++, rest >>= 8n) target[offset + i] = Number(rest & 0xffn);
}

/** Checks a launch, and gives the {@link argumentBlockBytes} bytes of its argument block. */
export function argumentBlock(kernel: KernelInterface, launch: Launch, addresses: Addresses): Uint8Array {
  checkLaunch(kernel, launch);
  const block = new Uint8Array(argumentBlockBytes(kernel)), known = facts(kernel, launch, addresses);
  explicitFields(kernel, launch).forEach(({ offset, bytes }, index) => {
    if (launch.args[index].buffer) putInteger(block, offset, bytes, addresses.buffer(index));
    else block.set(launch.args[index].bytes, offset);
  });
  for (const { offset, bytes, holds, value = 0 } of kernel.arguments) {
    if (holds === "constant") putInteger(block, offset, bytes, value);
    else if (holds in known) putInteger(block, offset, bytes, known[holds as Fact]);
  }
  return block;
}

/** A module's data as it is to stand in memory at `address`, with its relocations applied. */
export function dataImage(data: Data, address: bigint): Uint8Array {
  const image = new Uint8Array(data.size);
  for (const segment of data.segments) image.set(segment.bytes, segment.offset);
  for (const { offset, target } of data.relocations) putInteger(image, offset, 8, address + BigInt(target));
  return image;
}
