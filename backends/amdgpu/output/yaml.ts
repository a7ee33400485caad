/** Prints metadata as the YAML that the assembler reads. */
import type { Metadata } from "./interface.ts";

type Mapping = Readonly<Record<string, Metadata>>;

/** A string is tagged and escaped unless it could be nothing but a string. */
function stringText(value: string): string {
  if (/^[A-Za-z_][\w.-]{8,}$/.test(value)) return value;
  return `!str "${value.replace(/[^\w.$-]/gu, (char) => `\\U${char.codePointAt(0)!.toString(16).padStart(8, "0")}`)}"`;
}

class Writer {
  /** The same few strings are in the record of every argument. */
  readonly #strings = new Map<string, string>();

  /** A list of maps has a line for each, and a kernel a line for each of its keys. */
  block(map: Mapping, isTop: boolean): string {
    const newLine = isTop ? "\n" : "\n    ", newItem = `${newLine}  - `;
    let text = "";
    for (const key in map) {
      const value = map[key];
      text += text === "" ? key : newLine + key;
      if (!Array.isArray(value) || typeof value[0] !== "object") text += `: ${this.#flow(value)}`;
      else {
        text += ":";
        for (const item of value) text += newItem + (isTop ? this.block(item, false) : this.#flow(item));
      }
    }
    return text;
  }

  #flow(value: Metadata): string {
    if (typeof value === "string") {
      let text = this.#strings.get(value);
      if (text === undefined) this.#strings.set(value, text = stringText(value));
      return text;
    }
    if (typeof value !== "object") return `${value}`;
    if (Array.isArray(value)) return `[${value.map((item) => this.#flow(item)).join(", ")}]`;
    let text = "";
    for (const key in value) text += `${text === "" ? "{ " : ", "}${key}: ${this.#flow((value as Mapping)[key])}`;
    return `${text || "{"} }`;
  }
}

/** A document, without the lines that begin and end it. */
export function yamlText(document: Mapping): string {
  return new Writer().block(document, true);
}
