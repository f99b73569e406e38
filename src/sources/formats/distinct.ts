// Formats that know their files by a sign of their own. They are tried first, in the order of their names.
export { prd } from "./prd.ts";
export { taskMaster } from "./task-master.ts";
