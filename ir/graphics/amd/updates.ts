/** AMD's names for the atomic updates outside shared memory. */
import { Update, type UpdateInfo } from "../../atomics.ts";

const updates: Readonly<Record<string, UpdateInfo | undefined>> = {
  ...Update,
  swap: Update.exchange,
  csub: Update.subClamp,
  cmpswap: Update.compareExchange,
  fcmpswap: Update.fcompareExchange,
  add_f32: Update.fadd,
  add_f64: Update.fadd,
  pk_add_f16: Update.faddHalves,
  pk_add_bf16: Update.faddBfloats,
  cond_sub_u32: Update.wrap,
};

/** The update of the atomic that has this mnemonic in gfx1030. */
export function atomicUpdateOf(meaning: string): UpdateInfo | undefined {
  return updates[/_atomic_(\w+?)(_x2)?$/.exec(meaning)?.[1] ?? ""];
}
