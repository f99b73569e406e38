import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, UsageError } from "../core/errors.ts";
import { clip } from "../core/text.ts";
import type { Env } from "../store/home.ts";
import { type Client, type Connection, loadSdk } from "./sdk.ts";

export interface Temporal {
  connection: Connection;
  client: Client;
  namespace: string;
}

/** The variables are those of Temporal's own command line. */
export async function connect(address: string, env: Env = process.env): Promise<Temporal> {
  const { NativeConnection, Client } = loadSdk();
  const namespace = env.TEMPORAL_NAMESPACE || "default";
  const options = { address, apiKey: env.TEMPORAL_API_KEY || undefined, tls: tlsOf(env) };
  let connection: Connection | undefined;
  try {
    connection = await NativeConnection.connect(options);
    await connection.workflowService.describeNamespace({ namespace });
    return { connection, namespace, client: new Client({ connection, namespace }) };
  } catch (error) {
    await connection?.close();
    throw new UsageError(
      `Temporal cannot be used at ${address}, in the namespace ${namespace}: ${clip(messageOf(error), 500)}`,
      "Check the address, TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and the TEMPORAL_TLS settings.",
    );
  }
}

/** Files to hide from sandboxed commands. */
export function temporalSecrets(env: Env = process.env): string[] {
  return env.TEMPORAL_TLS_CLIENT_KEY_PATH ? [resolve(env.TEMPORAL_TLS_CLIENT_KEY_PATH)] : [];
}

function tlsOf(env: Env): object | false {
  if (/^(false|0)$/i.test(env.TEMPORAL_TLS ?? "")) return false;
  const read = (name: string): Buffer | undefined => {
    const [path, data] = [env[`${name}_PATH`], env[`${name}_DATA`]];
    if (data) return Buffer.from(data);
    try {
      return path ? readFileSync(path) : undefined;
    } catch (error) {
      throw new UsageError(`The file in ${name}_PATH cannot be read: ${messageOf(error)}`);
    }
  };
  const [crt, key] = [read("TEMPORAL_TLS_CLIENT_CERT"), read("TEMPORAL_TLS_CLIENT_KEY")];
  if (Boolean(crt) !== Boolean(key))
    throw new UsageError("Set both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH, or neither.");
  const tls = {
    clientCertPair: crt && { crt, key },
    serverRootCACertificate: read("TEMPORAL_TLS_SERVER_CA_CERT"),
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
  };
  return [env.TEMPORAL_TLS, env.TEMPORAL_API_KEY, ...Object.values(tls)].some(Boolean) && tls;
}
