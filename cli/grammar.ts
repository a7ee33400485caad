/** The commands and flags, as the one table that parsing and help both read. */

/** The release. A test holds it equal to the one in package.json. */
export const version = "0.1.0";

/** A flag. One with no `value` is a switch. */
export interface FlagInfo {
  readonly value?: string;
  readonly short?: string;
  readonly repeatable?: boolean;
  readonly help: string;
}

/** Every flag, by its long name. */
export const flags = {
  "to": { value: "BACKEND", help: "the back end: spirv, msl, amdgpu, llvm, ir, ir-msgpack, or one from --plugin" },
  "output": {
    value: "OUT",
    short: "o",
    help: "where to write: a folder if it ends in /, else one module or picture",
  },
  "target": { value: "PROCESSOR", help: "the processor that the AMDGPU back end compiles for, such as gfx1200" },
  "on": { value: "EXECUTOR", help: "where to run: interpreter, vulkan, msl-cpu or amdgpu" },
  "validate": { help: "interpret the IR after each pass, and name the first pass that changes the result" },
  "kernel": { value: "NAME", repeatable: true, help: "only this kernel" },
  "from": { value: "FRONTEND", help: "the front end: gcn, sass, llvm, ir, or one from --plugin (default: by content)" },
  "arch": { value: "PROCESSOR", help: "the processor that raw code is for, such as gfx1030" },
  "env": { value: "FILE", help: "what raw code cannot say about itself (default: the input's name with .json)" },
  "plugin": { value: "FILE", repeatable: true, help: "load the plugins and invariants that this module exports" },
  "option": { value: "PLUGIN.NAME=VALUE", repeatable: true, help: "set an option of a plugin" },
  "subgroup-size": { value: "N", help: "the host's lanes, from 4 to 128 (default: 32; on Vulkan, the device's)" },
  "denormals": { value: "host|exact", help: "leave denormals to the host and warn (the default), or emulate them" },
  "slow-atomics": { help: "emulate the 64-bit atomics that the host lacks with a lock, instead of refusing them" },
  "passes": { value: "A,B,C", help: "run these alone; default stands for the default passes, none for no pass" },
  "before": { value: "STEP=PASS", repeatable: true, help: "put a pass before a step, such as structurize or backend" },
  "after": { value: "STEP=PASS", repeatable: true, help: "put a pass after a step, such as dce#2 or frontend" },
  "assume": {
    value: "A,B,C",
    help: "invariants that hold of the input; they are checked, and passes may count on them",
  },
  "verify": { value: "each|ends", help: "check invariants after each step (the default), or only at the two ends" },
  "print-after": { value: "PASS|all", repeatable: true, help: "print the IR on stderr after this step" },
  "time-passes": { help: "print on stderr how long each step took" },
  "report": { value: "FILE", help: "write one HTML page that shows each step, from the guest's code to the output" },
  "test": { value: "COMMAND", help: "reduce what this command fails on; the file goes at its end, or in place of {}" },
  "match": { value: "TEXT", help: "what the failing command must print" },
  "jobs": { value: "N", short: "j", help: "how many workers to run (default: one for each core)" },
  "time-limit": { value: "SECONDS", help: "how long one kernel of a batch, or one --test, may take (default: 60)" },
  "memory-limit": { value: "SIZE", help: "how much memory one may take, such as 512M (default: 4G)" },
  "cache-dir": { value: "DIR", help: "the cache's folder (default: CROSSLANE_CACHE_DIR, else the platform's)" },
  "cache-limit": { value: "SIZE", help: "evict the least recently used entries beyond this (default: 1G)" },
  "no-cache": { help: "neither read nor write the cache" },
  "shaders": { value: "A,B,C", repeatable: true, help: "only these of a scene's sets of shaders" },
  "expect": { value: "PNG", help: "compare with this picture (default: with the first set of shaders)" },
  "tolerance": { value: "N", help: "how far a channel may differ, out of 255 (default: 2)" },
  "json": { help: "print JSON Lines on stdout, and nothing else there" },
  "help": { short: "h", help: "show this help" },
} as const satisfies Record<string, FlagInfo>;

/** The long name of a flag. */
export type FlagName = keyof typeof flags;

const reading: readonly FlagName[] = ["kernel", "from", "arch", "env", "plugin", "option"];
const compiling: readonly FlagName[] = [
  "target",
  "subgroup-size",
  "denormals",
  "slow-atomics",
  "passes",
  "before",
  "after",
  "assume",
  "verify",
  "print-after",
  "time-passes",
];
const working: readonly FlagName[] = ["jobs", "time-limit", "memory-limit", "cache-dir", "cache-limit", "no-cache"];

/** The flags that every command accepts, so that one list of them can be given to each. */
export const sharedFlags: readonly FlagName[] = [...reading, ...compiling, "cache-dir", "json", "help"];

/** A command. */
export interface CommandInfo {
  readonly synopsis: string;
  readonly summary: string;
  /** What its operands are called. A last one that ends in `...` may be repeated, and one in brackets left out. */
  readonly operands: readonly string[];
  readonly required: readonly FlagName[];
  /** The flags that have an effect on it. */
  readonly flags: readonly FlagName[];
  readonly example: string;
}

/** Every command, by name. */
export const commands = {
  compile: {
    synopsis: "INPUT --to BACKEND [-o OUT]",
    summary: "Compile an input. Text goes to stdout without -o.",
    operands: ["INPUT"],
    required: ["to"],
    flags: ["to", "output", "report", ...reading, ...compiling],
    example: "blur.hsaco --to spirv -o out/",
  },
  run: {
    synopsis: "INPUT LAUNCH... --on EXECUTOR",
    summary: "Run launches, compare with `expect`, and print the other buffers.",
    operands: ["INPUT", "LAUNCH..."],
    required: ["on"],
    flags: ["on", "validate", "report", ...reading, ...compiling],
    example: "blur.hsaco small.json large.json --on vulkan",
  },
  draw: {
    synopsis: "SCENE... [-o OUT] [--expect PNG]",
    summary: "Draw scenes on Vulkan with each set of shaders, and write or compare them.",
    operands: ["SCENE..."],
    required: [],
    flags: ["output", "shaders", "expect", "tolerance", "from", "plugin", ...compiling],
    example: "cube.json --shaders sm_86 -o cube.png",
  },
  check: {
    synopsis: "INPUT",
    summary: "Report every violated invariant, changing nothing.",
    operands: ["INPUT"],
    required: [],
    flags: reading,
    example: "blur.ir",
  },
  disasm: {
    synopsis: "INPUT",
    summary: "Print machine code in its vendor's syntax.",
    operands: ["INPUT"],
    required: [],
    flags: reading,
    example: "blur.hsaco --kernel blur_h",
  },
  batch: {
    synopsis: "DIR --to BACKEND -o OUT",
    summary: "Compile every input under a folder, in parallel, through the cache.",
    operands: ["DIR"],
    required: ["to", "output"],
    flags: ["to", "output", ...working, ...reading, ...compiling],
    example: "shaders --to spirv -o out --jobs 8",
  },
  cache: {
    synopsis: "stats|verify|clear",
    summary: "Count the cache's entries, remove the damaged ones, or remove them all.",
    operands: ["stats|verify|clear"],
    required: [],
    flags: ["cache-dir"],
    example: "stats",
  },
  reduce: {
    synopsis: "INPUT [LAUNCH] [-o OUT]",
    summary: "Shrink a violation, a crash or a wrong result to a small IR file.",
    operands: ["INPUT", "[LAUNCH]"],
    required: [],
    flags: ["output", "to", "on", "test", "match", "time-limit", ...reading, ...compiling],
    example: "blur.hsaco small.json --plugin my_pass.ts -o small.ir",
  },
  plugins: {
    synopsis: "",
    summary: "List the plugins with their contracts and options.",
    operands: [],
    required: [],
    flags: ["plugin"],
    example: "--plugin my_pass.ts",
  },
} as const satisfies Record<string, CommandInfo>;

/** The name of a command. */
export type CommandName = keyof typeof commands;
