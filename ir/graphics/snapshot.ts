/** A guest's state written down as plain data, as an environment file may hold it. */
import type { Guest } from "./guest.ts";

/** Words of the guest's memory, and perhaps what the guest's API calls the descriptors among them. */
export interface SnapshotRange {
  readonly address: number | string;
  readonly words: readonly (number | string)[];
  readonly slot?: readonly [set: number, binding: number];
}

/** User data, and as much of memory as a plan reads. A number may be written as a `"0x..."` string. */
export interface GuestSnapshot {
  readonly userData?: readonly (number | string)[];
  readonly memory?: readonly SnapshotRange[];
}

/** The range that has the word at this address. */
export function rangeAt({ memory = [] }: GuestSnapshot, address: number): SnapshotRange | undefined {
  return memory.find((range) => address >= +range.address && address < +range.address + 4 * range.words.length);
}

/** The guest that a snapshot describes. */
export function guestOf(snapshot: GuestSnapshot = {}): Guest {
  return {
    userData: snapshot.userData?.map(Number),
    load(address) {
      const range = rangeAt(snapshot, address), word = range?.words[(address - +range.address) / 4];
      return word === undefined ? undefined : Number(word);
    },
  };
}
