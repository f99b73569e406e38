/** Undefined when the text is not JSON. Nothing checks that it has this shape. */
export function parseJson<Shape = unknown>(text: string): Shape | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
