/** Decides when a cache is trimmed. That takes a look at every entry, so it cannot follow every write. */
import { trimCache } from "./upkeep.ts";

/** Keeps a cache near its limit while it is written, and within it at the end. */
export class Trimmer {
  private added = 0;
  private trimmed = false;
  private running: Promise<void> | undefined;
  private readonly stopping = new AbortController();

  constructor(private readonly folder: string, private readonly limit: number) {}

  /** Counts bytes that have been stored. */
  count(bytes: number): void {
    this.added += bytes;
    if (this.added > this.limit / 8) this.start();
  }

  /** There is no work for now. A program may end at any such moment, so the first is used. */
  rest(): void {
    if (!this.trimmed && this.added > 0) this.start();
  }

  /** Brings the cache within its limit, if anything has been added or if told to `insist`. */
  async finish(insist: boolean): Promise<void> {
    await this.running;
    if (this.added > 0 || (insist && !this.trimmed)) await this.start();
  }

  /** Gives up at once. */
  stop(): void {
    this.stopping.abort();
  }

  private start(): Promise<void> {
    if (this.running !== undefined) return this.running;
    this.added = 0;
    this.trimmed = true;
    // A cache that cannot be listed cannot be written either, and that has its own warning.
    return this.running = trimCache(this.folder, this.limit, this.stopping.signal).catch(() => {})
      .then(() => this.running = undefined);
  }
}
