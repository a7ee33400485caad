/** Spells names and strings as LLVM does. */
import type { Block } from "../../block.ts";
import type { Inst } from "../../instruction.ts";
import type { Name } from "../detail.ts";

const bare = /^[-a-zA-Z$._][-a-zA-Z$._0-9]*$/;

/** How each byte is written between quotes. */
const spellings: readonly string[] = Array.from({ length: 256 }, (_, byte) => {
  const plain = byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c;
  return plain ? String.fromCharCode(byte) : `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
});

/** Bytes between quotes. */
export function quoteBytes(bytes: Uint8Array): string {
  const chunk = 1 << 14, parts: string[] = [];
  for (let start = 0; start < bytes.length; start += chunk) {
    parts.push(Array.from(bytes.subarray(start, start + chunk), (byte) => spellings[byte]).join(""));
  }
  return `"${parts.join("")}"`;
}

/** A string of one character for each byte, between quotes. */
export function quote(text: string): string {
  return `"${text.replace(/[^ !#-[\]-~]/g, (character) => spellings[character.charCodeAt(0) & 0xff])}"`;
}

/** What follows a name's sigil: `x`, `37` or `"a b"`. */
export function spellName(name: Name): string {
  return typeof name === "number" ? String(name) : bare.test(name) ? name : quote(name);
}

/** How a message refers to a value: by its name in the source, else by its id. */
export function valueName(value: Inst): string {
  const name = value.detail?.name ?? null;
  return name !== null ? `%${spellName(name)}` : value.block?.fn.detail ? `%v.${value.id}` : `%${value.id}`;
}

/** How a message refers to a block: by its label in the source, else by its id. */
export function blockName({ name, id, fn }: Block): string {
  return name !== null ? `%${spellName(name)}` : fn.detail !== null ? `%b.${id}` : `^${id}`;
}
