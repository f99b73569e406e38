import { UsageError } from "../../core/errors.ts";
import { EXIT } from "../../core/exit.ts";
import { allowInUserConfig } from "../../store/config/allow.ts";
import { printJson, say } from "../output.ts";

interface AllowFlags {
  port?: number;
  path?: string;
  json?: boolean;
}

export async function allow(host: string | undefined, { port, path, json }: AllowFlags): Promise<number> {
  if (host === undefined && port === undefined && path === undefined)
    throw new UsageError("There is nothing to allow.", "Give a host, --port N or --path P.");
  const file = allowInUserConfig({ host, port, path });
  const allowed = [host && `reach ${host}`, port && `reach port ${port} here`, path && `read and write ${path}`];
  if (json) printJson({ file, host, port, path });
  else say(`From the next build or resume, commands may ${allowed.filter(Boolean).join(", and ")}.\nIt is in ${file}.`);
  return EXIT.ok;
}
