/** The programs of `test/sass_corpus`, or of the folder that `CROSSLANE_SASS_CORPUS` names. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const root = process.env.CROSSLANE_SASS_CORPUS ?? fileURLToPath(new URL("../../sass_corpus", import.meta.url));

/** One build of a program. Its files are read when they are asked for. */
export class Build {
  readonly name: string;

  constructor(readonly folder: string, readonly arch: string) {
    this.name = `${folder}/${arch}`;
  }

  has(file: string): boolean {
    return existsSync(join(root, this.folder, file));
  }

  text(file: string): string {
    return readFileSync(join(root, this.folder, file), "utf8");
  }

  get source() {
    const bytes = new Uint8Array(readFileSync(join(root, `${this.name}.bin`)));
    return { name: this.name, bytes, environment: JSON.parse(this.text(`${this.arch}.json`)) };
  }
}

/** Every build for these architectures. */
export function buildsFor(...architectures: string[]): Build[] {
  return readdirSync(root).sort().flatMap((folder) => architectures.map((arch) => new Build(folder, arch)))
    .filter((build) => build.has(`${build.arch}.bin`));
}
