/** The memory of a launch, and the checks on every access to it. */
import { Update, updateOf } from "../../ir/atomics.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Kernel } from "../../ir/kernel.ts";
import { alignmentOf, Aperture, Space, spaceOf } from "../../ir/memory.ts";
import type { Data, Segment } from "../../ir/module.ts";
import type { Buffers, Launch } from "../launch.ts";
import { argumentBlock, dataImage } from "../launch_binding.ts";
import { Fault } from "./errors.ts";

/** A stretch of global memory. */
interface Region {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  /** Its bytes, padded to whole dwords. */
  readonly view: DataView;
  readonly writable: readonly Pick<Segment, "offset" | "size">[];
}

// Each region lies in the middle of its own 64 GiB, so that an address names the one region that it could be in.
const firstAddress = 2 ** 44, spacing = 2 ** 36;
const argumentsSlot = 0, dataSlot = 1, firstBufferSlot = 2;

/** A multiple of 4 GiB. */
function middleOf(slot: number): number {
  return firstAddress + (slot + 0.5) * spacing;
}

/** A buffer straddles a multiple of 4 GiB, so that code which loses the carry into an address's high word fails. */
function bufferAddress(index: number, size: number): number {
  return middleOf(firstBufferSlot + index) - (size >> 1 & (size >= 512 ? -256 : -16));
}

function hex(low: number, high: number): string {
  return `0x${(BigInt(high >>> 0) << 32n | BigInt(low >>> 0)).toString(16)}`;
}

/** The widest access. This many zeros follow shared memory, and accesses past its end are sent there. */
const widest = 8;

/** Global memory, and the shared and private memory of the workgroup that is running. */
export class Memory {
  /** The address of the argument block. Like `dataAddress`, it has bit 31 set, so that a wrong sign extension fails. */
  readonly argumentsAddress: number = middleOf(argumentsSlot) - 2 ** 31;
  readonly dataAddress: number = middleOf(dataSlot) - 2 ** 31;
  readonly buffers: Buffers;
  /** The words that `read` found. */
  low = 0;
  high = 0;
  private readonly regions: (Region | undefined)[] = [];
  private readonly sharedBytes: number;
  private readonly privateBytes: number;
  private readonly shared: DataView;
  private readonly private: DataView;
  /** The place that `seek` found. */
  private view: DataView;
  private offset = 0;
  private size = 0;

  constructor(kernel: Kernel, launch: Launch, data: Data | null, lanes: number, private readonly unsettled = false) {
    const addressOf = (index: number): number =>
      bufferAddress(index, launch.args[index].bytes.length) + (unsettled ? 0x1_5555_5500 : 0);
    const buffers = this.buffers = new Map<number, Uint8Array>();
    launch.args.forEach(({ buffer, bytes }, index) => {
      if (!buffer) return;
      const whole = [{ offset: 0, size: bytes.length }];
      buffers.set(index, this.map(`args[${index}]`, addressOf(index), bytes, whole));
    });
    const block = argumentBlock(kernel, launch, {
      block: BigInt(this.argumentsAddress),
      buffer: (index) => BigInt(addressOf(index)),
    });
    this.map("the argument block", this.argumentsAddress, block, []);
    if (data !== null) {
      const writable = data.segments.filter((segment) => segment.writable);
      this.map("the module's data", this.dataAddress, dataImage(data, BigInt(this.dataAddress)), writable);
    }
    // Hosts hold these two as arrays of words of up to 8 bytes, and narrower accesses are lowered to whole words.
    this.sharedBytes = kernel.sharedBytes + launch.sharedBytes + 7 & -8;
    this.privateBytes = kernel.privateBytes + 7 & -8;
    this.view = this.shared = new DataView(new ArrayBuffer(this.sharedBytes + widest));
    this.private = new DataView(new ArrayBuffer(this.privateBytes * lanes));
  }

  /** Puts a copy of `bytes` at an address, and gives the copy. */
  private map(name: string, address: number, bytes: Uint8Array, writable: Region["writable"]): Uint8Array {
    const size = bytes.length, copy = new Uint8Array(new ArrayBuffer(size + 3 & -4), 0, size);
    copy.set(bytes);
    const slot = Math.floor((address - firstAddress) / spacing);
    this.regions[slot] = { name, address, size, view: new DataView(copy.buffer), writable };
    return copy;
  }

  /** Clears shared and private memory for the next workgroup. */
  beginGroup(): void {
    const byte = this.unsettled ? 0xa5 : 0;
    new Uint8Array(this.shared.buffer).fill(byte, 0, this.sharedBytes);
    new Uint8Array(this.private.buffer).fill(byte);
  }

  /**
   * Finds the `size` bytes that an instruction accesses, for `read` and `write`, or throws a `Fault`.
   *
   * @param low With `high`, the instruction's address operand.
   * @param thread The lane's place in its workgroup, and `lane` its place in its wave.
   */
  seek(inst: Inst, size: number, low: number, high: number, thread: number, lane: number): void {
    const sum = (low >>> 0) + inst.imm;
    let space = spaceOf(inst.aux);
    high = high + (sum < 0 ? -1 : sum > 0xffffffff ? 1 : 0) | 0;
    low = sum >>> 0;
    if (space === Space.generic) {
      space = high === Aperture.shared ? Space.shared : high === Aperture.private ? Space.private : Space.global;
    }
    this.size = size;
    const fault = space === Space.shared
      ? this.seekShared(low)
      : space === Space.private
      ? this.seekPrivate(low, thread)
      : this.seekGlobal(high * 2 ** 32 + low, inst, space);
    const alignment = alignmentOf(inst.aux);
    if (fault === null && (low & alignment - 1) === 0) return;
    const local = space === Space.shared || space === Space.private;
    const what = `${size}-byte ${Object.keys(Space)[space]} ${inst.op.name} at ${hex(low, local ? 0 : high)}`;
    throw new Fault(`${what} ${fault ?? `breaks its alignment of ${alignment}`}`, lane);
  }

  private seekShared(address: number): null {
    this.view = this.shared;
    this.offset = Math.min(address, this.sharedBytes) | 0;
    return null;
  }

  private seekPrivate(address: number, thread: number): string | null {
    if (address + this.size > this.privateBytes) return `is out of bounds: a lane has ${this.privateBytes} bytes`;
    this.view = this.private;
    this.offset = thread * this.privateBytes + address | 0;
    return null;
  }

  private seekGlobal(address: number, { op, aux }: Inst, space: Space): string | null {
    const region = this.regions[Math.floor((address - firstAddress) / spacing)];
    if (region === undefined) return "is out of bounds: it is near no buffer";
    // Compilers widen a load, and the compare-exchange that updates a byte, to the aligned dword round it, which cannot
    // fault on hardware.
    const { writes } = op, widened = !writes || (op.reads && updateOf(aux) === Update.compareExchange);
    const offset = address - region.address, last = offset + this.size, end = Math.min(last, region.size);
    if (offset < 0 || offset >= region.size || last > (widened ? region.view.byteLength : region.size)) {
      return `is out of bounds: offset ${offset} in ${region.name}, which has ${region.size} bytes`;
    }
    this.view = region.view;
    this.offset = offset | 0;
    if (!writes) return null;
    if (space !== Space.constant) {
      for (const part of region.writable) if (offset >= part.offset && end <= part.offset + part.size) return null;
    }
    return `writes to read-only memory: offset ${offset} in ${region.name}`;
  }

  /** Where in the launch's buffers the bytes that `seek` found are, if they are in one. */
  placeInBuffer(): { argument: number; offset: number; size: number } | undefined {
    const { view, offset, size } = this;
    const argument = this.regions.findIndex((region) => region?.view === view) - firstBufferSlot;
    return argument < 0 ? undefined : { argument, offset, size };
  }

  /** Reads the bytes that `seek` found into `low` and `high`. */
  read(): void {
    const { view, offset, size } = this;
    this.low = size >= 4
      ? view.getInt32(offset, true)
      : size === 2
      ? view.getUint16(offset, true)
      : view.getUint8(offset);
    this.high = size === 8 ? view.getInt32(offset + 4, true) : 0;
  }

  /** Writes the bytes that `seek` found. */
  write(low: number, high: number): void {
    const { view, offset, size } = this;
    if (size >= 4) view.setInt32(offset, low, true);
    else if (size === 2) view.setUint16(offset, low, true);
    else view.setUint8(offset, low);
    if (size === 8) view.setInt32(offset + 4, high, true);
    if (view === this.shared && offset + size > this.sharedBytes) view.setFloat64(this.sharedBytes, 0);
  }
}
