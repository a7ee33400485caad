/** What `record.ts` tells the script that runs it. */
import type { NumberType } from "../../ir/graphics/stage.ts";

/** Numbers that are drawn with in place of the scene's own, to be known again in user data. */
export const Marker = { baseVertex: 0x0ba5e001, baseInstance: 0x0ba5e002, constants: 0x0c057000 } as const;

/** A descriptor set as the driver filled it. */
export interface RecordedSet {
  readonly address: number;
  readonly words: readonly number[];
  /** In order: each one's descriptor type, and the name of its resource. */
  readonly bindings: readonly { readonly type: string; readonly name: string }[];
}

/** What a draw had bound. */
export interface Recording {
  /** Whether it is a dispatch. */
  readonly computes: boolean;
  readonly sets: readonly RecordedSet[];
  readonly vertices: readonly { readonly name: string; readonly stride: number; readonly bytes: number }[];
  readonly targets: readonly NumberType[];
}
