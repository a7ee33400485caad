/** Checks the plain records of a module: kernels and data. Each check gives the first fault, or null. */
import { type ArgumentField, holdings, type Kernel } from "../kernel.ts";
import type { Data } from "../module.ts";
import { planFault, stageFault } from "./graphics.ts";

const largest = 2 ** 31 - 1;

function within(value: number | undefined, least: number, most = largest): boolean {
  return Number.isInteger(value) && value! >= least && value! <= most;
}

function isLaneCount(value: number): boolean {
  return within(value, 1, 128) && (value & value - 1) === 0;
}

function fieldFault({ offset, bytes, holds, value }: ArgumentField, blockBytes: number): string | null {
  if (!holdings.includes(holds)) return "holds nothing that a host can supply";
  if (!within(offset, 0) || !within(bytes, 0, blockBytes - offset)) {
    return `does not lie within the ${blockBytes} bytes of the argument block`;
  }
  if (holds === "buffer" && bytes !== 8) return "is a buffer, so it must have 8 bytes";
  if (holds !== "value" && holds !== "packed" && !within(bytes, 1, 8)) {
    return "is a number, so it must have 1 to 8 bytes";
  }
  if (holds !== "constant") return value === undefined ? null : "has a value, but is not a constant";
  return Number.isSafeInteger(value) ? null : "is a constant, but has no integer value";
}

/** What is wrong with a kernel record. */
export function kernelFault(kernel: Kernel): string | null {
  const { waveSize, padding, threadsPerLane, maxThreads, block } = kernel;
  if (!isLaneCount(waveSize)) return `waveSize is ${waveSize}, but must be a power of two up to 128`;
  if (!isLaneCount(padding)) return `padding is ${padding}, but must be a power of two up to 128`;
  if (!(isLaneCount(threadsPerLane) || isLaneCount(1 / threadsPerLane)) || padding % threadsPerLane !== 0) {
    return `threadsPerLane is ${threadsPerLane}, but must divide the padding of ${padding}`;
  }
  for (const size of ["sharedBytes", "privateBytes", "argumentBytes"] as const) {
    if (!within(kernel[size], 0)) return `${size} is ${kernel[size]}, but must be from 0 to ${largest}`;
  }
  if (!within(maxThreads, 1)) return `maxThreads is ${maxThreads}, but must be from 1 to ${largest}`;
  if (block !== null && !(block.every((size) => within(size, 1)) && block[0] * block[1] * block[2] <= maxThreads)) {
    return `block is ${block.join(" by ")}, but must hold from 1 to ${maxThreads} threads`;
  }
  for (let i = 0; i < kernel.arguments.length; i++) {
    const fault = fieldFault(kernel.arguments[i], kernel.argumentBytes);
    if (fault !== null) return `argument ${i + 1} ${fault}`;
  }
  const { stage, resources } = kernel;
  return (stage && stageFault(kernel, stage)) ?? (resources && planFault(kernel)) ?? null;
}

/** What is wrong with a module's data. */
export function dataFault({ size, segments, relocations }: Data): string | null {
  if (!within(size, 0)) return `the data's size is ${size}, but must be from 0 to ${largest}`;
  let end = 0;
  for (const segment of segments.slice().sort((x, y) => x.offset - y.offset)) {
    const name = `the segment at ${segment.offset}`;
    if (!within(segment.offset, 0) || !within(segment.size, 0, size - segment.offset)) {
      return `${name} does not lie within the ${size} bytes of data`;
    }
    if (segment.bytes.length > segment.size) return `${name} has more bytes than its size of ${segment.size}`;
    if (segment.size === 0) continue;
    if (segment.offset < end) return `${name} overlaps another`;
    end = segment.offset + segment.size;
  }
  const stray = relocations.find(({ offset, target }) => !within(offset, 0, size - 8) || !Number.isSafeInteger(target));
  return stray === undefined ? null : `the relocation at ${stray.offset} does not lie within the ${size} bytes of data`;
}
