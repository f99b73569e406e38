/** Wraps a command so that its last line of output gives the processor time of all its processes. It fails on another exit code. */
export function withTimes(command: string[], exitCode = 0): string[] {
  return ["bash", "-c", `"$@"; test $? = ${exitCode} && times`, "bash", ...command];
}

export function processorMs(output: string): number {
  const last = output.slice(output.lastIndexOf("\n") + 1);
  return [...last.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60_000 * Number(minutes) + 1000 * Number(seconds),
    0,
  );
}
