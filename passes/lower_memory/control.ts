export * from "../../ir/control.ts";
