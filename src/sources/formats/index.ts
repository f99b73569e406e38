import type { Format } from "../format.ts";
import { sprintBullets, sprintHeadings } from "./sprint.ts";

/** The first format that recognises a file reads it. */
export const FORMATS: Format[] = [sprintHeadings, sprintBullets];
