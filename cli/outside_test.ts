/** The command that `reduce --test` runs on each candidate. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { UsageError } from "../mod.ts";

/** A word as a POSIX shell must be given it. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command with a file in place of each `{}`, or else at its end. */
export function commandFor(command: string, file: string): string {
  return command.includes("{}") ? command.split("{}").join(quoted(file)) : `${command} ${quoted(file)}`;
}

/** The most of a command's output that is searched. */
const mostOutput = 1 << 24;

/** A command that rejects a file by failing just as it did on the first: with that status, and the words to match. */
export class OutsideTest {
  private ending: string | undefined;

  constructor(private readonly command: string, private readonly seconds: number, private readonly words = "") {
    if (!(seconds > 0)) throw new UsageError("the time limit must be a number of seconds above 0");
  }

  /** Runs the command on a file. */
  async rejects(file: string, signal?: AbortSignal): Promise<boolean> {
    // In a group of its own, so that whatever the shell starts can be ended with it.
    const child = spawn(commandFor(this.command, file), {
      shell: true,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => output += output.length < mostOutput ? data : "");
    }
    function stop(): void {
      try {
        process.kill(-child.pid!, "SIGKILL");
      } catch {
        child.kill("SIGKILL");
      }
    }
    const timer = setTimeout(stop, Math.min(this.seconds * 1000, 2 ** 31 - 1));
    signal?.addEventListener("abort", stop);
    const [status, killer] = await once(child, "close").finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    });
    signal?.throwIfAborted();
    if (this.ending === undefined && (status === 126 || status === 127)) {
      throw new UsageError(`the test cannot be run: ${output.trim().split("\n")[0]}`);
    }
    const ending = String(killer ?? status);
    return status !== 0 && output.includes(this.words) && ending === (this.ending ??= ending);
  }
}
