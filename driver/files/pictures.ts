/** Reads and writes PNG files. The codec is loaded on first use. */
import type { Picture } from "../../executors/scene/picture.ts";
import { access, readBytes, writeTogether } from "./access.ts";

/** The picture in a PNG file. Rejects with a `CompileError` that names the file. */
export async function readPng(path: string): Promise<Picture> {
  const { decodePng } = await import("../../executors/scene/png.ts");
  return access("read", path, () => decodePng(readBytes(path)));
}

/** Writes a PNG file, but never over one of `inputs`. Rejects with a `CompileError` that names the file. */
export async function writePng(path: string, picture: Picture, inputs: readonly string[] = []): Promise<void> {
  const { encodePng } = await import("../../executors/scene/png.ts");
  writeTogether([[path, encodePng(picture)]], inputs);
}
