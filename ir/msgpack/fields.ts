/** Typed access to unpacked msgpack, of which nothing is known. */
import { damaged, DecodeError } from "./envelope.ts";

/** Checks a value and gives it a type; undefined if it does not fit. */
export type Reader<T> = (value: unknown) => T | undefined;

/** A safe integer. */
export const integer: Reader<number> = (value) => Number.isSafeInteger(value) ? value as number : undefined;
/** Any number. */
export const number: Reader<number> = (value) => typeof value === "number" ? value : undefined;
/** A string. */
export const string: Reader<string> = (value) => typeof value === "string" ? value : undefined;
/** True or false. */
export const boolean: Reader<boolean> = (value) => typeof value === "boolean" ? value : undefined;
/** Binary data, copied out of the file. */
export const binary: Reader<Uint8Array> = (value) => value instanceof Uint8Array ? new Uint8Array(value) : undefined;

/** A name, as its index among those that this release has. */
export function named(known: readonly string[], kind: string): Reader<number> {
  return (value) => {
    if (typeof value !== "string") return undefined;
    if (known.includes(value)) return known.indexOf(value);
    const name = JSON.stringify(value.slice(0, 60));
    throw new DecodeError(`the IR file uses the ${kind} ${name}, which this release does not have: update crosslane`);
  };
}

/** The same, as the name itself. */
export function oneOf<Name extends string>(known: readonly Name[], kind: string): Reader<Name> {
  return (value) => known[named(known, kind)(value) ?? -1];
}

/** An array of items. */
export function listOf<T>(item: Reader<T>): Reader<T[]> {
  return (value) => {
    const items = Array.isArray(value) ? value.map(item) : undefined;
    return items?.includes(undefined) ? undefined : items as T[] | undefined;
  };
}

/** Something that may be nil or left out. */
export function optional<T>(reader: Reader<T>): Reader<T | null> {
  return (value) => value === null || value === undefined ? null : reader(value);
}

/** A map with these fields. Any others are ignored. */
export function record<T>(readers: { readonly [Key in keyof T]: Reader<T[Key]> }): (value: unknown) => T {
  return (value) => {
    const fields = (value ?? {}) as Record<string, unknown>;
    const entries = Object.entries<Reader<unknown>>(readers).map(([key, reader]) => {
      const field = reader(fields[key]);
      return field === undefined ? damaged(`the field \`${key}\` is missing or has the wrong type`) : [key, field];
    });
    return Object.fromEntries(entries) as T;
  };
}

/** Reads a flat array of 32-bit integers from front to back. */
export class Stream {
  private position = 0;
  private readonly items: readonly unknown[];

  constructor(items: readonly unknown[]) {
    this.items = items;
  }

  /** How many items there are in all. */
  get length(): number {
    return this.items.length;
  }

  /** Whether every item has been taken. */
  get done(): boolean {
    return this.position === this.items.length;
  }

  /** Takes an integer. */
  next(): number {
    const item = this.items[this.position++];
    return typeof item === "number" && (item | 0) === item ? item | 0 : damaged("a function's numbers end too soon");
  }

  /** Takes the length of a list whose items follow. */
  count(): number {
    const count = this.next();
    return count >= 0 && count <= this.items.length - this.position ? count : damaged("a count is out of range");
  }

  /** Takes an index, which counts from `base`, and gives the entry there. */
  entry<T>(table: readonly T[], base = 0): T {
    return entryOf(table, base + this.next());
  }
}

/** An array, to be read as a {@link Stream}. */
export const stream: Reader<Stream> = (value) => Array.isArray(value) ? new Stream(value) : undefined;

/** The entry of a table at an index from the file. */
export function entryOf<T>(table: readonly T[], index: number): T {
  return table[index] ?? damaged("an index is out of range");
}
