/** The parts of the Messages API that the scripted model looks at. */
export interface Block {
  type?: string;
  id?: string;
  tool_use_id?: string;
  text?: string;
  name?: string;
  content?: string | Block[];
  is_error?: boolean;
  cache_control?: unknown;
}

export interface Message {
  role: string;
  content: string | Block[];
}

export interface RequestBody {
  model: string;
  stream?: boolean;
  system?: string | Block[];
  tools?: Block[];
  messages: Message[];
}

export interface ApiUsage {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
}

export function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function textOf(content?: string | Block[]): string {
  return blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join("\n");
}

export function tokensIn(characters: number): number {
  return Math.ceil(characters / 4);
}
