/** Finds the outside judges. A missing one skips its tests with the reason shown, or fails them under `CI=true`. */
import type { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { describe, test } from "vitest";

const prefix = process.env.CROSSLANE_JUDGES ?? fileURLToPath(new URL("../.judges", import.meta.url));
const folders = [join(prefix, "bin"), ...(process.env.PATH ?? "").split(delimiter)];

/** The Vulkan driver file of the lavapipe that `scripts/install_judges.sh` installs. */
export const lavapipe = join(prefix, "share/vulkan/icd.d/lvp_icd.x86_64.json");

/** The judges that are not programs. */
const files: Record<string, string> = { lavapipe, librocrand: join(prefix, "share/librocrand.so") };

/** The path of a judge: a program such as `llvm-mc-22` or `spirv-val`, `lavapipe` or `librocrand`. */
export function judge(name: string): string | undefined {
  if (name === "libclc") return ["/usr/lib/clc"].find(existsSync);
  return (name in files ? [files[name]] : folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** `describe`, for tests that need the named judges. */
export function describeWith(judges: string[], title: string, body: () => void): void {
  const missing = judges.filter((name) => judge(name) === undefined);
  if (missing.length === 0) return void describe(title, body);
  const reason = `${title}: ${missing.join(", ")} not found; run scripts/install_judges.sh`;
  test(reason, (context) => {
    if (process.env.CI === "true") throw new Error(reason);
    console.warn(`skipped: ${reason}`);
    context.skip(reason);
  });
}

/** Runs a program that writes while it reads. Deno fills a child's input pipe before it empties the other, and hangs. */
export function filterThrough(program: string, flags: string[], input: NodeJS.ArrayBufferView | string): Buffer {
  const folder = mkdtempSync(join(tmpdir(), "crosslane-")), path = join(folder, "input");
  try {
    writeFileSync(path, input);
    return execFileSync("sh", ["-c", 'exec "$@" < "$0"', path, program, ...flags], { maxBuffer: 1 << 28 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Keeps `lli` off the parts of a CPU where it is wrong. x86's own conversions to bfloat flush denormals, and then the
 * compare-exchange loop of an atomic never ends. With its own half arithmetic, `ldexp` can make an infinity a NaN.
 */
export const lliFeatures = "-mattr=-avx512bf16,-avxneconvert,-avx512fp16";
