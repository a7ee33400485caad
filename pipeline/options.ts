/** A plugin's options: their schema, which is plain data, and the check of values against it. */
import { listNames, UsageError } from "./diagnostic.ts";

/** What an option can hold. */
export type OptionValue = boolean | number | string | readonly number[];

/** One option. Make it with {@link option}. */
export interface Option<Value extends OptionValue = OptionValue> {
  readonly type: "boolean" | "integer" | "number" | "string" | "choice" | "integers";
  readonly default: Value;
  readonly summary: string;
  readonly min?: number;
  readonly max?: number;
  readonly choices?: readonly string[];
}

/** A plugin's options, by name. */
export type OptionSchema = Readonly<Record<string, Option>>;

/** A value for each option of a schema. */
export type OptionValues<Schema extends OptionSchema> = { readonly [Name in keyof Schema]: Schema[Name]["default"] };

/** What the `define` functions add to a plugin. */
export interface Configurable<Schema extends OptionSchema = OptionSchema> {
  readonly options: Schema;
  /** The same plugin with these options set. Throws a `UsageError` for one that its schema does not allow. */
  with(values: Partial<OptionValues<Schema>>): this;
}

type Range = Pick<Option, "min" | "max">;

/** Makes the entries of a plugin's `options`, each from its default and a sentence that says what it does. */
export const option = {
  boolean: (fallback: boolean, summary = ""): Option<boolean> => ({ type: "boolean", default: fallback, summary }),
  string: (fallback: string, summary = ""): Option<string> => ({ type: "string", default: fallback, summary }),
  integer(fallback: number, summary = "", range: Range = {}): Option<number> {
    return { type: "integer", default: fallback, summary, ...range };
  },
  number(fallback: number, summary = "", range: Range = {}): Option<number> {
    return { type: "number", default: fallback, summary, ...range };
  },
  /** A list, which the command line writes with commas. */
  integers(fallback: readonly number[], summary = "", range: Range = {}): Option<readonly number[]> {
    return { type: "integers", default: fallback, summary, ...range };
  },
  /** One of some words, of which the first is the default. */
  choice<const Word extends string>(choices: readonly [Word, ...Word[]], summary = ""): Option<Word> {
    return { type: "choice", default: choices[0], summary, choices };
  },
};

/** What an option takes, such as `an integer from 1 to 8`. */
export function describeOption({ type, min, max, choices = [] }: Option): string {
  if (type === "choice") return `one of ${listNames(choices)}`;
  if (type === "boolean") return "`true` or `false`";
  const noun = { integer: "an integer", number: "a number", string: "a string", integers: "a list of integers" }[type];
  if (min === undefined) return max === undefined ? noun : `${noun} up to ${max}`;
  return max === undefined ? `${noun} from ${min} up` : `${noun} from ${min} to ${max}`;
}

/** Whether an option allows a value. */
export function allows({ type, min = -Infinity, max = Infinity, choices }: Option, value: unknown): boolean {
  const inRange = (each: unknown): boolean => typeof each === "number" && each >= min && each <= max;
  const whole = (each: unknown): boolean => Number.isSafeInteger(each) && inRange(each);
  if (type === "integer") return whole(value);
  if (type === "integers") return Array.isArray(value) && value.every(whole);
  if (type === "number") return inRange(value);
  if (type === "choice") return Array.isArray(choices) && choices.includes(value);
  return (type === "boolean" || type === "string") && (typeof value as string) === type;
}

/** Text as the value that it spells for an option, or as it is if it spells none. */
function fromText({ type }: Option, text: string): unknown {
  const number = (word: string): number => word.trim() === "" ? NaN : Number(word);
  if (type === "boolean") return text === "true" ? true : text === "false" ? false : text;
  if (type === "integers") return text === "" ? [] : text.split(",").map(number);
  return type === "integer" || type === "number" ? number(text) : text;
}

/** The error for an option that is not in a plugin's schema. */
export function unknownOption(plugin: string, schema: OptionSchema, name: string): UsageError {
  const known = Object.keys(schema);
  return new UsageError(
    `\`${plugin}\` has no option \`${name}\``,
    known.length === 0 ? "it takes none" : `choose from ${listNames(known)}`,
  );
}

function checked(plugin: string, schema: OptionSchema, values: object): Record<string, unknown> {
  const entries = Object.entries(values).filter(([, given]) => given !== undefined).map(([name, given]) => {
    if (!Object.hasOwn(schema, name)) throw unknownOption(plugin, schema, name);
    const value = typeof given === "string" ? fromText(schema[name], given) : given;
    if (allows(schema[name], value)) return [name, value];
    throw new UsageError(`the option \`${plugin}.${name}\` must be ${describeOption(schema[name])}, not \`${given}\``);
  });
  return Object.fromEntries(entries);
}

/** The methods that take the options, and as which of their arguments. */
const takers = { open: 1, run: 2, runModule: 2, emit: 2 };

/** A plugin whose methods get its options' values, so that whoever calls them need not know that it has any. */
export function configurable<Made>(definition: { readonly name: string; readonly options?: OptionSchema }): Made {
  const { name, options = {} } = definition;
  function bind(values: Readonly<Record<string, unknown>>): object {
    const methods = Object.entries(takers).flatMap(([key, position]) => {
      const method: unknown = Reflect.get(definition, key);
      if (definition.options === undefined || typeof method !== "function") return [];
      return [[key, (...given: unknown[]): unknown => method.call(definition, ...given.slice(0, position), values)]];
    });
    return {
      ...Object.fromEntries(methods),
      with(more: object): object {
        return { ...this, ...bind({ ...values, ...checked(name, options, more) }) };
      },
    };
  }
  const defaults = Object.entries(options ?? {}).map(([key, each]) => [key, each?.default]);
  return { ...definition, options, ...bind(Object.fromEntries(defaults)) } as Made;
}
