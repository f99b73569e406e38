import type { Format } from "../format.ts";
import { appSpec } from "./app-spec.ts";
import * as distinct from "./distinct.ts";
import { featureList } from "./feature-list.ts";
import { markdown } from "./markdown.ts";
import { specKit } from "./spec-kit.ts";
import { sprintBullets, sprintHeadings } from "./sprint.ts";
import { todo } from "./todo.ts";

/** The first format that recognises a file reads it. After the distinct ones, each is looser than the one before. */
export const FORMATS: Format[] = [
  ...Object.values(distinct),
  featureList, // any other JSON
  sprintHeadings,
  appSpec,
  sprintBullets,
  specKit,
  todo,
  markdown, // any other text
];
