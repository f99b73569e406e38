import { fileURLToPath } from "node:url";

/** The names that `--spec` takes in place of a file. */
export const TEMPLATES = ["task_manager", "ecommerce", "library"] as const;

export function templatePath(name: string): string | undefined {
  const wanted = name.toLowerCase().replaceAll("-", "_");
  const template = TEMPLATES.find((known) => known === wanted);
  return template && fileURLToPath(new URL(`../../templates/${template}.txt`, import.meta.url));
}
