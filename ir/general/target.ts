/** What a module's target says about memory: its data layout, and the meaning of its address spaces. */
import type { Fn } from "../function.ts";
import type { ModuleDetail } from "./detail.ts";
import { DataLayout, defaultLayouts, LayoutError } from "./layout.ts";
import { Space } from "../memory.ts";

/** Whose conventions a kernel follows. */
export type Family = keyof typeof defaultLayouts;

/** The numbers that AMDGPU and NVPTX agree on. */
const spaces = new Map<number, Space>([
  [0, Space.generic],
  [1, Space.global],
  [3, Space.shared],
  [4, Space.constant],
  [5, Space.private],
]);

/** NVPTX's own: the shared memory of a cluster, which is one workgroup here, and the kernel's parameters. */
const nvptxSpaces = new Map<number, Space>([...spaces, [7, Space.shared], [101, Space.constant]]);

/** The layout last read. Several passes ask for it, for each kernel, and most modules have the same. */
let lastRead: { readonly text: string; readonly layout: DataLayout } | undefined;

function layoutFor(text: string): DataLayout {
  if (lastRead?.text !== text) lastRead = { text, layout: new DataLayout(text) };
  return lastRead.layout;
}

/** The machine that a general module was written for. */
export class Target {
  readonly family: Family;
  readonly layout: DataLayout;

  /** Where the triple names neither family, the kernel's calling convention tells. */
  constructor({ triple, dataLayout }: ModuleDetail, kernel: Fn) {
    const amd = triple.startsWith("amdgcn") || kernel.kernel?.registers !== undefined ||
      (!triple.startsWith("nvptx") && kernel.detail?.convention === "amdgpu_kernel");
    this.family = amd ? "amdgcn" : "nvptx";
    this.layout = layoutFor(dataLayout || defaultLayouts[this.family]);
    if (this.layout.bigEndian) throw new LayoutError("the data layout is big-endian, and GPU memory is not");
    if (triple.startsWith("nvptx-") || this.layout.pointerBits(0) !== 64 || this.layout.pointerBits(1) !== 64) {
      throw new LayoutError("only targets with 64-bit global and generic pointers are supported");
    }
  }

  /** The memory that an address space stands for, if it is one that can be accessed. */
  spaceOf(addressSpace: number): Space | undefined {
    return (this.family === "nvptx" ? nvptxSpaces : spaces).get(addressSpace);
  }

  /** The width of the integer that a pointer becomes, which may be less than it takes in memory. */
  addressBits(addressSpace: number): number {
    const space = this.spaceOf(addressSpace);
    if (space === undefined) return this.layout.pointerBits(addressSpace);
    return space === Space.shared || space === Space.private ? 32 : 64;
  }
}
