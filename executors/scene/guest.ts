/** Guest files: the user data and memory through which one shader's machine code finds a scene's resources. */
import * as Schema from "effect/Schema";
import { type Guest, loadFrom } from "../../ir/graphics/guest.ts";
import { decodeBy, LaunchError } from "../launch.ts";
import type { Resource, Scene } from "./scene.ts";
import { between } from "./schema.ts";

/** A guest that also says which of a scene's resources its descriptors and addresses stand for. */
export interface SceneGuest extends Guest {
  /** The resource that has this descriptor. */
  describedBy(words: readonly number[]): Resource | undefined;
  /** The buffer that an address lies in, and how far in. */
  bufferAt(address: number): { readonly resource: Resource; readonly offset: number } | undefined;
}

/** The bytes of a resource that has an address: a buffer, or a texel buffer. */
export function memoryOf({ buffer, image }: Resource): Uint8Array | undefined {
  return image?.shape === "buffer" ? image.levels[0] : buffer;
}

const Struct = Schema.Struct, optional = Schema.optionalKey;
const hex = (digits: number) =>
  Schema.String.check(
    Schema.isPattern(new RegExp(`^0x[\\da-fA-F]{1,${digits}}$`), { expected: 'a number or "0x..."' }),
  );
const words = Schema.Array(
  Schema.Union([between(-(2 ** 31), 2 ** 32 - 1), hex(8), Struct({ constants: between(0, 2 ** 31) })]),
);
const filling = { words: optional(words), holds: optional(Schema.String) };

const guestSchema = Struct({
  userData: optional(words),
  banks: optional(Schema.Array(Struct({ bank: between(0, 31), ...filling }))),
  memory: optional(Schema.Array(Struct({ address: Schema.Union([between(0, 2 ** 52), hex(13)]), ...filling }))),
  descriptors: optional(Schema.Array(Struct({ words, holds: Schema.String }))),
});

/** Reads a guest from the object that its file holds. Throws a `LaunchError`. */
export function decodeGuest(value: unknown, scene: Scene): SceneGuest {
  const { userData = [], banks = [], memory = [], descriptors = [] } = decodeBy(guestSchema, value);
  const all: Resource[] = [scene.constants, ...scene.vertices, ...scene.resources];
  const constantAt = loadFrom([{ address: 0, bytes: scene.constants.buffer }]);

  function wordsOf(written: typeof words.Type, where: string): Uint32Array {
    return Uint32Array.from(written, (word, n) => {
      const number = typeof word === "object" ? constantAt(word.constants) : Number(word);
      if (number !== undefined) return number;
      throw new LaunchError(`${where}[${n}]`, `the scene's constants have only ${scene.constants.buffer.length} bytes`);
    });
  }

  function named(holds: string, where: string): Resource {
    const found = all.find(({ name }) => name === holds);
    if (found !== undefined) return found;
    const names = all.map(({ name }) => JSON.stringify(name)).join(", ");
    throw new LaunchError(`${where}.holds`, `the scene has nothing named ${JSON.stringify(holds)}; it has ${names}`);
  }

  function rangeOf(written: { words?: typeof words.Type; holds?: string }, address: number, where: string) {
    const { words, holds } = written;
    if (!words === (holds === undefined)) throw new LaunchError(where, "expected either `words` or `holds`");
    const resource = words
      ? { name: where, where, buffer: new Uint8Array(wordsOf(words, `${where}.words`).buffer) }
      : named(holds!, where);
    const bytes = memoryOf(resource);
    if (!bytes) throw new LaunchError(`${where}.holds`, `${JSON.stringify(holds)} is not a buffer`);
    return { address, bytes, resource };
  }

  const ranges = memory.map((written, n) => rangeOf(written, Number(written.address), `memory[${n}]`));
  const loads = new Map(banks.map((written, n) => [written.bank, loadFrom([rangeOf(written, 0, `banks[${n}]`)])]));
  const described = new Map(descriptors.map(({ words, holds }, n) => {
    return [wordsOf(words, `descriptors[${n}].words`).join(), named(holds, `descriptors[${n}]`)];
  }));
  return {
    userData: wordsOf(userData, "userData"),
    load: loadFrom(ranges),
    bank: (bank, offset) => loads.get(bank)?.(offset),
    describedBy: (words) => described.get(words.join()),
    bufferAt(address) {
      const range = ranges.find((each) => address >= each.address && address < each.address + each.bytes.length);
      return range && { resource: range.resource, offset: address - range.address };
    },
  };
}
