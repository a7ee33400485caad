/** `crosslane cache`: counts, checks or empties the cache. */
import { type CacheStats, cacheStats, clearCache, UsageError, verifyCache } from "../../driver/host.ts";
import type { HostCommand } from "../execute.ts";
import { ExitStatus } from "../exit_status.ts";
import { counted } from "../reporter.ts";
import { formatSize } from "../sizes.ts";

function amount({ entries, bytes }: CacheStats): string {
  return `${counted(entries, "entry", "entries")}, ${formatSize(bytes)}`;
}

/** Does what the operand says. */
export const cacheCommand: HostCommand = async ({ operands: [action], flags }, reporter, signal) => {
  const options = { cacheDir: flags["cache-dir"], signal };
  if (action === "verify") {
    const found = await verifyCache(options), { length } = found.damaged;
    for (const path of found.damaged) reporter.say(`damaged: ${path}`);
    reporter.say(
      `${found.folder}: ${amount(found)}; ${length === 0 ? "none is damaged" : `${length} damaged, now removed`}`,
    );
    reporter.record({ ...found, ok: length === 0 });
    return length === 0 ? ExitStatus.ok : ExitStatus.failed;
  }
  if (action !== "stats" && action !== "clear") {
    throw new UsageError(`\`cache\` cannot \`${action}\``, "choose from `stats`, `verify`, `clear`");
  }
  const found = await (action === "stats" ? cacheStats : clearCache)(options);
  reporter.say(`${found.folder}: ${action === "clear" ? "removed " : ""}${amount(found)}`);
  reporter.record(found);
  return ExitStatus.ok;
};
