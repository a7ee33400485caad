/** How messages quote the input. */
import type { Name } from "../../../ir/general/detail.ts";
import { spellName } from "../../../ir/general/print/names.ts";

/** Text from the input as a message quotes it. */
export function quoted(text: string): string {
  return `\`${text.length > 80 ? `${text.slice(0, 80)}...` : text}\``;
}

/** A name with its sigil, as a message quotes it. */
export function showName(sigil: string, name: Name): string {
  return quoted(sigil + spellName(name));
}
