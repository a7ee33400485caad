/** Compares what a launch left in its buffers with what its file expects. */
import { type Buffers, type Expectation, type Launch, Match } from "./launch.ts";
import { Elements, type ElementType } from "./launch_elements.ts";

/** A buffer that does not hold what was expected. */
export interface Mismatch {
  /** Its argument index. */
  readonly argument: number;
  /** How many of its elements differ. */
  readonly count: number;
  /** A line that sums it up, then an indented line for each of the first few elements. */
  readonly message: string;
}

const elementsShown = 5;

/** The buffers that differ from their `expect`. None means that the launch passed. */
export function compareBuffers(launch: Launch, buffers: Buffers): Mismatch[] {
  return launch.args.flatMap(({ type, expect }, argument) => {
    if (expect === null) return [];
    const got = new Elements(type, buffers.get(argument)!), wanted = new Elements(type, expect.bytes);
    const lines: string[] = [];
    let count = 0;
    for (let index = 0; index < wanted.length; index++) {
      if (matches(got, wanted, index, expect) || ++count > elementsShown) continue;
      const expected = expect.matches[index] === Match.nan ? "nan" : describe(wanted, index);
      lines.push(`  [${index}] is ${describe(got, index)}, expected ${expected}`);
    }
    if (count === 0) return [];
    const tolerances = (["ulp", "abs"] as const).filter((key) => expect[key] > 0).map((key) => `${key} ${expect[key]}`);
    const beyond = tolerances.length > 0 ? ` beyond ${tolerances.join(" and ")}` : "";
    const summary = `args[${argument}]: ${count} of ${wanted.length} elements differ${beyond}`;
    return [{ argument, count, message: [summary, ...lines].join("\n") }];
  });
}

/** Whether an element is as expected. `wanted` holds the bytes of the expectation. */
export function matches(got: Elements, wanted: Elements, index: number, { matches, ulp, abs }: Expectation): boolean {
  if (matches[index] === Match.anything || got.same(index, wanted)) return true;
  if (matches[index] === Match.nan) return Number.isNaN(got.float(index));
  if (ulp === 0 && abs === 0) return false;
  const units = Math.abs(Number(got.rank(index) - wanted.rank(index)));
  if (!got.isFloat) return units <= Math.max(ulp, abs);
  // No tolerance reaches an infinity or a NaN.
  const x = got.float(index), y = wanted.float(index);
  return Number.isFinite(x) && Number.isFinite(y) && (units <= ulp || Math.abs(x - y) <= abs);
}

/** An element with its bits, for a message. */
export function describe(elements: Elements, index: number): string {
  return `${elements.format(index)} (0x${elements.bits(index).toString(16).padStart(elements.width / 4, "0")})`;
}

/** A buffer's elements for people to read. */
export function formatBuffer(type: ElementType, bytes: Uint8Array): string[] {
  const elements = new Elements(type, bytes);
  return Array.from({ length: elements.length }, (_, index) => elements.format(index));
}
