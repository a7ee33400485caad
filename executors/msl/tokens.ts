/** Splits MSL into tokens, as far as the checker needs. */

/** A word, a number, a whole preprocessor line, or punctuation. */
export interface Token {
  readonly text: string;
  readonly line: number;
}

/** The tokens of a text, without its comments. */
export function tokenize(code: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  const pattern = /\n|\/\/.*|\/\*[^]*?(?:\*\/|$)|#.*|\.?\d(?:[eEpP][+-]|[\w.])*|\w+|::|&&|\S/g;
  for (const [text] of code.matchAll(pattern)) {
    if (text === "\n") line++;
    else if (text.startsWith("/*")) line += text.split("\n").length - 1;
    else if (!text.startsWith("//")) tokens.push({ text, line });
  }
  return tokens;
}
