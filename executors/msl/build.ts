/** Builds MSL text, unchanged, into a program: with clang, the stand-in library and the scheduler. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import process from "node:process";
import { promisify } from "node:util";
import type { MslReflection } from "../../backends/msl/reflection.ts";
import type { Declaration } from "./attributes.ts";
import { checkMsl } from "./checker.ts";
import { MslError } from "./error.ts";
import { metalStdlib } from "./metal_stdlib.ts";
import { scheduler } from "./scheduler.ts";

const install = "install clang 14 or later, or set CROSSLANE_CLANG to its path";
const shownFaults = 8;

/** MSL 3 is C++14. The sanitizer traps, which needs no run-time library. */
const dialect = [
  "-std=c++14 -nostdinc -I. -fno-exceptions -fno-rtti -fsigned-char -fbracket-depth=256 -ffp-contract=off -fno-math-errno",
  "-fsanitize=undefined -fsanitize-trap=undefined -fno-sanitize=vptr,function -ferror-limit=8 -fno-caret-diagnostics",
  "-Wno-everything -Werror=old-style-cast -Werror=return-type -Werror=uninitialized -Werror=vla -Werror=c++17-extensions",
  "-Werror=c++20-extensions -Werror=c++11-narrowing -Werror=gnu -Werror=c99-extensions",
].flatMap((flags) => flags.split(" "));

/** The clang to use: the one named, or else the first on the path, where Debian's have their version in their names. */
export function findClang(named: string | undefined): string {
  if (named) return named;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["clang", ...Array.from({ length: 17 }, (_, i) => `clang-${30 - i}`)];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  if (found === undefined) throw new MslError("running MSL on the CPU needs clang, and none is on the path", install);
  return found;
}

function argumentFor({ type, attribute, index }: Declaration): string {
  if (attribute === "buffer" || attribute === "threadgroup") {
    const address = attribute === "buffer" ? `place->buffers[${index}]` : "place->tile";
    return `${type.endsWith("&") ? "*" : ""}reinterpret_cast<${type.slice(0, -1)}*>(${address})`;
  }
  const triple = (member: string): string => `uint3{${[0, 1, 2].map((axis) => `place->${member}[${axis}]`)}}`;
  return {
    threadgroup_position_in_grid: triple("group"),
    threadgroups_per_grid: triple("groups"),
    thread_index_in_threadgroup: "place->index",
    simdgroup_index_in_threadgroup: "place->index / 32",
    thread_index_in_simdgroup: "place->index % 32",
  }[attribute]!;
}

/** Makes programs in one folder. */
export class Toolchain {
  private readonly clang: string;
  private readonly folder: string;
  private readonly signal: AbortSignal;
  private built = 0;

  /** @param signal Stops clang when it aborts. */
  constructor(clang: string, folder: string, signal: AbortSignal) {
    this.clang = clang;
    this.folder = folder;
    this.signal = signal;
  }

  private async run(flags: readonly string[], failure: string, help?: string): Promise<void> {
    try {
      await promisify(execFile)(this.clang, flags, { cwd: this.folder, signal: this.signal });
    } catch (thrown) {
      this.signal.throwIfAborted();
      const { code, stderr } = thrown as { code: unknown; stderr: string };
      if (typeof code === "string") throw new MslError(`cannot run clang as ${this.clang}: ${code}`, install);
      const errors = stderr.split("\n").filter((line) => line.includes("error")).slice(0, shownFaults);
      throw new MslError([failure, ...errors].join("\n"), help);
    }
  }

  /** Builds what every program shares. */
  async prepare(): Promise<void> {
    await writeFile(join(this.folder, "metal_stdlib"), metalStdlib);
    await writeFile(join(this.folder, "scheduler.c"), scheduler);
    const help = "it needs the C library's headers, on Linux or macOS";
    await this.run(["-O1", "-w", "-c", "scheduler.c"], `${this.clang} cannot build the MSL runner`, help);
  }

  /** Checks the text and writes it to a file. Gives the file's stem, and the entry point's parameters. */
  private async admit(code: string, entryPoint: string): Promise<[string, readonly Declaration[]]> {
    const { faults, kernels } = checkMsl(code), parameters = kernels.get(entryPoint), name = `kernel${this.built++}`;
    if (faults.length > 0) {
      throw new MslError(["the text is not sound MSL", ...faults.slice(0, shownFaults)].join("\n"));
    }
    if (parameters === undefined) throw new MslError(`the text has no kernel ${entryPoint}`);
    await writeFile(join(this.folder, `${name}.metal`), code);
    return [name, parameters];
  }

  private compile(code: string, languageVersion: string, flags: readonly string[]): Promise<void> {
    return this.run([
      ...dialect,
      `-D__METAL_VERSION__=${Math.round(Number(languageVersion) * 100)}`,
      ...(/simd|atomic|barrier|volatile/.test(code) ? ["-D__THREADS_MEET__"] : []),
      ...(/\b(vertex|fragment|texture)\b/.test(code) ? ["-D__GRAPHICS__"] : []),
      ...flags,
    ], `the text does not compile as MSL ${languageVersion}`);
  }

  /** Rejects with an `MslError` if the text is not sound MSL. It takes stages and textures, which cannot be run. */
  async check(code: string, { entryPoint, languageVersion }: MslReflection): Promise<void> {
    const [name] = await this.admit(code, entryPoint);
    await this.compile(code, languageVersion, ["-fsyntax-only", "-x", "c++", `${name}.metal`]);
  }

  /** Gives the path of a program that runs one kernel. Rejects with an `MslError` if the text is not sound MSL. */
  async build(code: string, { entryPoint, languageVersion }: MslReflection, optimize: boolean): Promise<string> {
    const [name, parameters] = await this.admit(code, entryPoint);
    const entry = `void __run_kernel(const __place* place) { ${entryPoint}(${parameters.map(argumentFor)}); }`;
    await writeFile(join(this.folder, `${name}.cpp`), `#include "${name}.metal"\n${entry}\n`);
    await this.compile(code, languageVersion, [
      optimize ? "-O2" : "-O0",
      `${name}.cpp`,
      "scheduler.o",
      "-lm",
      "-o",
      name,
    ]);
    return join(this.folder, name);
  }
}
