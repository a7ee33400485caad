import { assertKeepsContract, assertKeepsResult, assertRewrites } from "crosslane/testing";
import { flagNans } from "./flag_nans.ts";

const root = (check: string): string => `function @root(%x: f32) -> f32 {\n%y = fsqrt %x\n${check}\nreturn %y\n}`;

assertRewrites(flagNans.with({ inherited: true }), root(""), root("%nan = unordered %y, %y\ntrap if %nan"));
if (assertKeepsResult(flagNans, { seeds: 12 }) === 0) throw new Error("no program had a float op");
assertKeepsContract(flagNans, { seeds: 12 });
