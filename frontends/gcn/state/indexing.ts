/** The state of GPR indexing, which the lifter follows as a constant: 0 while it is off. */

/** Set while it is on. Bits 0 to 2 then say which sources are indexed. */
export const indexingOn = 16;

/** Set if the destination is indexed. */
export const indexesDestination = 8;

/** The state where paths with different ones meet, or after another instruction has written M0. */
export const unknownIndexing = -1;
