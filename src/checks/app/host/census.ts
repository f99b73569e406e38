// Which processes are the app's, and which ports they listen on. No port is ever probed unless it is found here.

import { spawnSync } from "node:child_process";
import { readdirSync, readlinkSync } from "node:fs";
import { unique } from "../../../core/lists.ts";
import { textIn, unlessUnreadable } from "../../../store/files.ts";

export interface Census {
  pids: number[];
  ports: number[];
}

/**
 * `leader` leads the app's session. `sandboxPorts` is given where the sandbox has its own network: there, every
 * other listener is the app's, even a daemon that has left the session.
 */
export function takeCensus(leader: number, sandboxPorts?: number[]): Census {
  if (process.platform !== "linux") return lsofCensus(leader);
  const processes = liveProcesses();
  const members = new Set(processes.filter(({ session }) => session === leader).map(({ pid }) => pid));
  for (const member of members) {
    for (const { pid, parent } of processes) if (parent === member) members.add(pid);
  }
  const sockets = listeningSockets();
  const ports = new Set<number>();
  for (const { pid } of processes.filter(({ pid }) => sandboxPorts || members.has(pid))) {
    for (const descriptor of unlessUnreadable(() => readdirSync(`/proc/${pid}/fd`), [])) {
      const port = sockets.get(unlessUnreadable(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`), ""));
      if (port === undefined || sandboxPorts?.includes(port)) continue;
      ports.add(port);
      members.add(pid);
    }
  }
  return { pids: [...members], ports: [...ports].sort((a, b) => a - b) };
}

/** Linux only: the port of each listening socket, by the name that its descriptors link to. */
export function listeningSockets(): Map<string, number> {
  const LISTEN = "0A";
  const rows = ["tcp", "tcp6"]
    .flatMap((table) => textIn(`/proc/net/${table}`).split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => fields[3] === LISTEN);
  return new Map(rows.map((fields) => [`socket:[${fields[9]}]`, Number(`0x${fields[1]?.split(":")[1]}`)]));
}

function liveProcesses(): { pid: number; parent: number; session: number }[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      const stat = textIn(`/proc/${name}/stat`);
      // The program's name comes before these fields, and may hold spaces and brackets.
      const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return !stat || state === "Z" ? [] : [{ pid: Number(name), parent: Number(parent), session: Number(session) }];
    });
}

export function lsofCensus(group: number): Census {
  const numbers = (pattern: RegExp, ...args: string[]) => {
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const { stdout, error } = spawnSync("lsof", ["-nPw", "-a", "-g", `${group}`, ...args], { encoding: "utf8", env });
    if (error) throw new Error(`lsof is needed to see which port the app opened: ${error.message}`);
    return unique([...stdout.matchAll(pattern)].map((match) => Number(match[1]))).sort((a, b) => a - b);
  };
  return { pids: numbers(/^p(\d+)$/gm, "-Fp"), ports: numbers(/^n.*:(\d+)$/gm, "-iTCP", "-sTCP:LISTEN", "-Fn") };
}
