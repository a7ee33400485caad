/** Finds where a text stops being JSON, which `JSON.parse` does not say for every mistake. */

// deno-lint-ignore no-control-regex
const string = /"(?:[^"\\\x00-\x1f]+(?=["\\])|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/y;
const scalar = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const space = /[ \t\r\n]*/y;

/** For a text that `JSON.parse` rejects: the line and column of its first mistake, and what should stand there. */
export function findSyntaxError(text: string): { line: number; column: number; expected: string } {
  let at = 0;
  const match = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    const found = pattern.test(text);
    if (found) at = pattern.lastIndex;
    return found;
  };
  const take = (token: RegExp | string): boolean => {
    match(space);
    return typeof token === "string" ? text[at] === token && ++at > 0 : match(token);
  };
  const scan = (): string => {
    for (const closers: string[] = [];;) {
      if (closers.at(-1) === "}") {
        if (!take(string)) return "a key in double quotes";
        if (!take(":")) return "`:`";
      }
      const closer = take("{") ? "}" : take("[") ? "]" : null;
      if (closer !== null && !take(closer)) {
        closers.push(closer);
        continue;
      }
      if (closer === null && !take(string) && !take(scalar)) return "a value";
      while (closers.length > 0 && take(closers.at(-1)!)) closers.pop();
      match(space);
      if (closers.length === 0) return "the end of the file";
      if (!take(",")) return `\`,\` or \`${closers.at(-1)}\``;
    }
  };
  const expected = scan(), lines = text.slice(0, at).split("\n");
  return { line: lines.length, column: lines.at(-1)!.length + 1, expected };
}
