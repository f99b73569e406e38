import type { Format } from "../format.ts";
import { appSpec } from "./app-spec.ts";
import { featureList } from "./feature-list.ts";
import { markdown } from "./markdown.ts";
import { prd } from "./prd.ts";
import { specKit } from "./spec-kit.ts";
import { sprintBullets, sprintHeadings } from "./sprint.ts";
import { taskMaster } from "./task-master.ts";
import { todo } from "./todo.ts";

/** The first format that recognises a file reads it. */
export const FORMATS: Format[] = [
  prd,
  taskMaster,
  featureList, // any other JSON
  sprintHeadings,
  appSpec,
  sprintBullets,
  specKit,
  todo,
  markdown, // any other text
];
