/** The resource plan of AMD's code, whose descriptors have been traced to values. */
import type { OpInfo } from "../../op_info.ts";
import { Op } from "../../ops.ts";
import type { Guest, GuestAnswers } from "../guest.ts";
import { Planner } from "../planner.ts";
import type { DescriptorField, Site } from "./site.ts";

/** One kernel's. */
export class Descriptors {
  readonly planner: Planner;
  /** By the words of their descriptors, the images that are written. */
  private readonly written = new Set<string>();
  private readonly fetched = new Set<string>();
  /** Whether an image has been bound for reading that then proved to be written. */
  protected stale = false;
  /** By buffer, its address and size in the guest. */
  protected readonly ranges: (readonly [address: number, bytes: number | null])[] = [];

  /** @param supposes Whether to take the usual answer to a question that the guest cannot answer, as an assumption. */
  constructor(guest: Guest | GuestAnswers | undefined, private readonly supposes: boolean) {
    this.planner = new Planner(guest);
  }

  /** A plan's op on a value of 32 bits and a constant. */
  with(op: OpInfo, value: number, constant: number): number {
    return this.planner.apply(op, op.result === "T" ? 32 : 1, value, this.planner.constant(constant));
  }

  /** A field of a descriptor, as a value. */
  field(words: readonly number[], { word, first, width }: DescriptorField): number {
    return this.with(Op.and, this.with(Op.lshr, words[word], first), 2 ** width - 1);
  }

  /**
   * Some bits of a value, which decide what the code means.
   *
   * @param usual What they are taken to be, if the guest cannot say and the plan `supposes`.
   */
  decide(m: Site, value: number, mask: number, what: string, usual?: number): number {
    return this.planner.assume(value, mask, this.supposes ? usual : undefined) ??
      m.refuse(`this depends on ${what}, which is not in the \`guest\` of the source or of the environment`);
  }

  /** The same for a field of a descriptor. */
  decideField(m: Site, words: readonly number[], { word, first, width }: DescriptorField, what: string): number {
    return this.decide(m, words[word], 2 ** width - 1 << first, what) >>> first;
  }

  /** The dword at or before the 48-bit address in two words. */
  address([low, high]: readonly number[]): number {
    return this.planner.apply(Op.pack, 64, this.with(Op.and, low, -4), this.with(Op.and, high, 0xffff));
  }

  /** The index of the buffer that starts at the address in `words`. */
  buffer(words: readonly number[], bytes: number | null, written: boolean): number {
    const address = this.address(words), index = this.planner.buffer({ words, slot: null, address, bytes, written });
    this.ranges[index] = [address, bytes];
    return index;
  }

  /** Whether an access with no sampler must go to a storage image, so that it sees the kernel's own writes. */
  isStorage(words: readonly number[], writes: boolean): boolean {
    const key = words.join();
    if (writes && !this.written.has(key)) {
      this.written.add(key);
      this.stale ||= this.fetched.has(key);
    }
    this.fetched.add(key);
    return this.written.has(key);
  }
}
