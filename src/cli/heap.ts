import { setFlagsFromString } from "node:v8";

/**
 * On a machine with memory to spare, V8 lets garbage grow to four times the live heap. A run lasts all night, and
 * starting each child process costs in proportion to the memory that this one holds.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
