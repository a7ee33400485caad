/** The seeded generator of property tests. */
export { Random } from "../testing/random.ts";
