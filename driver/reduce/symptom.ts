/** Tells whether two errors are the same failure. */
import type { CompileError } from "../../pipeline/diagnostic.ts";

/** What stays the same while a case shrinks: whose fault it is, and the invariant or else the words without numbers. */
export function symptomOf({ fault, diagnostic: { plugin, invariant, title, findings } }: CompileError): string {
  const words = (findings[0]?.message ?? title).replace(/0x[\da-f]+|\d+/gi, "#");
  return JSON.stringify([fault, plugin, invariant ?? words]);
}
