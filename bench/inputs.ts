/** The real code that the benchmarks compile. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { bundledCode } from "../isa/amd/bundle.ts";

/** The project's folder. */
export const root: string = fileURLToPath(new URL("..", import.meta.url));

/** The file of this name in each family of the corpus. */
export function corpusFiles(name: string): string[] {
  const corpus = join(root, "test/corpus");
  return readdirSync(corpus).map((family) => join(corpus, family, name)).filter((path) => existsSync(path));
}

/** Writes rocRAND's code for gfx1030 into a folder, if `scripts/install_judges.sh` has fetched the library. */
export function writeRocrand(folder: string): string[] {
  const library = join(process.env.CROSSLANE_JUDGES ?? join(root, ".judges"), "share/librocrand.so");
  const objects = existsSync(library) ? [...bundledCode(readFileSync(library))] : [];
  return objects.filter(({ target }) => target === "gfx1030").map(({ bytes }, index) => {
    const path = join(folder, `rocrand_${index}.hsaco`);
    writeFileSync(path, bytes);
    return path;
  });
}
