/** Reads off AMDGPU assembly, ours or LLVM's, what each kernel costs. */

/** One kernel's costs. */
export interface Figures {
  /** With those of the functions that it calls, each once. */
  readonly instructions: number;
  readonly vgprs: number;
  readonly spills: number;
}

/** The figures of each kernel, by name. */
export function figuresOf(assembly: string): Map<string, Figures> {
  const bodies = new Map<string, string>();
  for (const [, name, body] of assembly.matchAll(/^([A-Za-z_][\w.$]*):.*\n((?:(?:[\s;]|\.L).*\n|\n)*)/gm)) {
    bodies.set(name, body);
  }
  function instructions(kernel: string): number {
    const reached = new Set([kernel]);
    let count = 0;
    for (const name of reached) {
      const body = bodies.get(name) ?? "";
      count += body.match(/^\s+(?:[sv]|ds|global|buffer|flat|scratch)_/gm)?.length ?? 0;
      for (const [, callee] of body.matchAll(/([\w.$]+)@(?:gotpc)?rel32/g)) reached.add(callee);
    }
    return count;
  }
  const records = assembly.slice(assembly.indexOf("amdhsa.kernels:")).split(/^ {2}- (?=\.)/m).slice(1);
  return new Map(records.map((record) => {
    const field = (key: string): string =>
      new RegExp(`^(?: {4})?\\.${key}: +(?:!str )?["']?([^\\s"']+)`, "m").exec(record)![1];
    const name = field("name"), spills = Number(field("sgpr_spill_count")) + Number(field("vgpr_spill_count"));
    return [name, { instructions: instructions(name), vgprs: Number(field("vgpr_count")), spills }];
  }));
}

/** The geometric mean. */
export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
