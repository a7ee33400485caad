/** The memory that a worker's two threads share: the compiling one writes where it is, and the watchdog reads. */
import { writeSync } from "node:fs";
import type { Position } from "./protocol.ts";

const Slot = { busy: 0, lap: 1, kernel: 2, stageLength: 3, baseMegabytes: 4 } as const;
const slots = 5, stageLetters = 200;

/** Starts each line of the watchdog on the standard error: a heartbeat if it ends there, else a loss as JSON. */
export const watchdogMark = "\0watchdog";

/** Sleeps without returning to the event loop. */
export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Makes a call on a pipe as if the pipe blocked. A plugin that touches `process.stdout` can stop it doing so. */
export function patiently<T>(call: () => T): T {
  for (;; sleep(1)) {
    try {
      return call();
    } catch (thrown) {
      if (!["EAGAIN", "EINTR"].includes((thrown as NodeJS.ErrnoException).code!)) throw thrown;
    }
  }
}

/** Writes all the bytes to a pipe before it returns. */
export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += patiently(() => writeSync(descriptor, bytes, done));
}

/** A view of the shared memory. */
export class Gauge {
  private readonly words: Int32Array;

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(4 * (slots + stageLetters))) {
    this.words = new Int32Array(memory);
  }

  /** Starts the clock afresh, for a kernel or for some work on the whole input. */
  begin(kernel: number): void {
    this.words[Slot.kernel] = kernel;
    Atomics.add(this.words, Slot.lap, 1);
    if (Atomics.exchange(this.words, Slot.busy, 1) === 0) Atomics.notify(this.words, Slot.busy);
  }

  /** Names the step that is about to run. */
  enter(stage: string): void {
    const length = this.words[Slot.stageLength] = Math.min(stage.length, stageLetters);
    for (let i = 0; i < length; i++) this.words[slots + i] = stage.charCodeAt(i);
  }

  /** Stops the clock. */
  rest(): void {
    Atomics.store(this.words, Slot.busy, 0);
  }

  /** Returns when there is work to watch, and gives a number that differs for each piece of it. */
  awaitWork(): number {
    Atomics.wait(this.words, Slot.busy, 0);
    return Atomics.load(this.words, Slot.lap);
  }

  /** What the process held before any job, in bytes. */
  get base(): number {
    return Atomics.load(this.words, Slot.baseMegabytes) * 2 ** 20;
  }

  set base(bytes: number) {
    Atomics.store(this.words, Slot.baseMegabytes, Math.ceil(bytes / 2 ** 20));
  }

  /** Where the work is. */
  get position(): Position {
    const stage = String.fromCharCode(...this.words.subarray(slots, slots + this.words[Slot.stageLength]));
    return { kernel: this.words[Slot.kernel], stage };
  }
}
