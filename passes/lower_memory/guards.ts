export * from "../../ir/unguard.ts";
