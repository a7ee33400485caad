/** A digest of all the code that a compile runs: the compiler, the packages that it uses, and the plugin files. */
import { createHash, type Hash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, extname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, reasonOf } from "../files/access.ts";
import { type Imports, scanImports } from "./imports.ts";

/** The compiler's code, from its root. A test holds this list to what a worker imports. */
export const ownCode = ["ir", "isa", "pipeline", "frontends", "passes", "backends", "executors", "driver", "mod"];

/** The digest, or why there can be none. */
export type Fingerprint = { readonly digest: string } | { readonly obstacle: string };

const here = fileURLToPath(import.meta.url), root = resolve(here, "../../.."), extension = extname(here);
/** The modules of Node that give the same answers everywhere. */
const pure = /^(node:)?(assert|buffer|crypto|events|path|string_decoder|url|util|zlib)(\/|$)/;

class Obstacle extends Error {}

interface Manifest {
  readonly version?: string;
  readonly dependencies?: object;
  readonly optionalDependencies?: object;
  readonly peerDependencies?: object;
}

function manifestIn(folder: string): Manifest | undefined {
  const path = join(folder, "package.json");
  return inspect(path) && JSON.parse(readFileSync(path, "utf8"));
}

/** The folder of a package, as it is found from another folder. */
function findPackage(name: string, from: string): string | undefined {
  for (let folder = from;; folder = dirname(folder)) {
    const path = join(folder, "node_modules", name);
    if (inspect(path)?.isDirectory()) return realpathSync(path);
    if (dirname(folder) === folder) return undefined;
  }
}

/** Hashes code by its content, and by no path, so that a copy elsewhere has the same digest. */
class Survey {
  readonly hash: Hash = createHash("sha256");
  /** The files and packages that have been hashed, numbered in that order. */
  private readonly seen = new Map<string, number>();

  /** @param since When the process began to load code. */
  constructor(private readonly since: number) {}

  addCompiler(): void {
    for (const name of ownCode.slice(0, -1)) this.addFolder(join(root, name), (file) => file.endsWith(extension));
    this.addBytes(join(root, `mod${extension}`));
    // A published package never changes, so its version stands for it. The build is one folder below its manifest.
    for (const name of Object.keys((manifestIn(root) ?? manifestIn(dirname(root)))?.dependencies ?? {})) {
      const folder = findPackage(name, root);
      if (folder !== undefined && this.isNew(folder)) this.hash.update(`${name}@${manifestIn(folder)?.version}\0`);
    }
  }

  /** A module, and all that it imports. */
  addModule(file: string): void {
    const path = realpathSync(file);
    const own = ownCode.some((name) =>
      path.startsWith(join(root, name) + sep) || path === join(root, name + extension)
    );
    if (own || !this.isNew(path)) return;
    const bytes = this.addBytes(path);
    if (/\.(json|txt|wasm)$/.test(path)) return;
    const { specifiers, opaque }: Imports = scanImports(new TextDecoder().decode(bytes));
    if (opaque !== undefined) throw new Obstacle(`${path} uses \`${opaque}\``);
    for (const specifier of specifiers) this.addImport(specifier, path);
  }

  private addImport(specifier: string, importer: string): void {
    if (pure.test(specifier)) return;
    if (specifier.startsWith("file:")) return this.addModule(fileURLToPath(specifier));
    if (isBuiltin(specifier) || /^\w\w+:/.test(specifier)) throw new Obstacle(`${importer} imports \`${specifier}\``);
    const isPath = /^\.{0,2}\//.test(specifier), name = specifier.match(/^(@[^/]*\/)?[^/]*/)![0];
    const folder = isPath ? undefined : findPackage(name, dirname(importer));
    if (folder !== undefined) return this.addPackage(folder);
    // An import map leads here. A plugin that was defined with another copy is never loaded.
    if (specifier === "crosslane") return;
    let path: string;
    try {
      path = createRequire(importer).resolve(specifier);
    } catch {
      throw new Obstacle(`${importer} imports \`${specifier}\`, which cannot be found from there`);
    }
    this.addModule(path);
  }

  private addPackage(folder: string): void {
    if (root === folder || root === join(folder, "dist") || !this.isNew(folder)) return;
    this.addFolder(folder, (file) => !/\.(map|md|d\.[cm]?ts)$/.test(file));
    const { dependencies, optionalDependencies, peerDependencies } = manifestIn(folder) ?? {};
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
      const found = findPackage(name, folder);
      if (found !== undefined) this.addPackage(found);
    }
  }

  private addFolder(folder: string, wanted: (name: string) => boolean): void {
    for (const child of readdirSync(folder, { withFileTypes: true }).sort((a, b) => a.name < b.name ? -1 : 1)) {
      const { name } = child, path = folder + sep + name;
      if (name.startsWith(".") || name === "node_modules" || !(child.isDirectory() || wanted(name))) continue;
      this.hash.update(`${name}\0`);
      if (child.isDirectory()) this.addFolder(path, wanted);
      else this.addBytes(path);
    }
    this.hash.update("\0");
  }

  private addBytes(path: string): Uint8Array {
    // A copy may keep an old `mtime`, and Deno gives `ctime` in whole seconds.
    const bytes = readFileSync(path), { ctimeMs, mtimeMs } = statSync(path), changed = Math.max(ctimeMs, mtimeMs);
    // The runtime read it earlier, and may hold other code. A time in the future is only a clock that is wrong.
    if (changed >= this.since && changed <= Date.now() + 1) throw new Obstacle(`${path} changed while it was loaded`);
    this.hash.update(`${bytes.length}\0`).update(bytes);
    return bytes;
  }

  private isNew(path: string): boolean {
    const number = this.seen.get(path);
    if (number === undefined) this.seen.set(path, this.seen.size);
    else this.hash.update(`again ${number}\0`);
    return number === undefined;
  }
}

/** The fingerprint of the compiler with these plugin files, all of which were loaded after the time `since`. */
export function fingerprint(plugins: readonly string[], since: number): Fingerprint {
  const survey = new Survey(since);
  try {
    survey.addCompiler();
    for (const path of plugins) survey.addModule(path);
    return { digest: survey.hash.digest("hex") };
  } catch (thrown) {
    return { obstacle: thrown instanceof Obstacle ? thrown.message : `the code cannot be read: ${reasonOf(thrown)}` };
  }
}
