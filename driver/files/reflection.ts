/** The file that goes beside compiled code. */
import { printable } from "../../pipeline/diagnostic.ts";

/** The text of a reflection's file, if there is a reflection. */
export function reflectionText(reflection: unknown): string | undefined {
  return reflection === undefined ? undefined : `${printable(JSON.stringify(reflection, null, 2))}\n`;
}
