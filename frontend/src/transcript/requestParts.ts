/** One readable part of a request to a model. */
export type RequestPart = { title: string; text: string };

type ChatRequest = {
  messages?: {
    role: string;
    content?: string;
    thinking?: string;
    images?: string[];
    tool_name?: string;
    tool_calls?: ToolCall[];
  }[];
  tools?: { function: { name: string; description?: string } }[];
};
type ToolCall = { function: { name: string; arguments: unknown } };

/** Lays a chat request's body out for reading: its settings, its tools, then each message. */
export function requestParts(body: string): RequestPart[] {
  const { messages = [], tools = [], ...settings } = JSON.parse(body) as ChatRequest;
  const parts = [
    { title: "settings", text: listFields(settings) },
    { title: "tools", text: tools.map(({ function: tool }) => `${tool.name}: ${tool.description ?? ""}`).join("\n") },
  ].filter((part) => part.text);
  for (const { role, content, thinking, images = [], tool_name, tool_calls = [] } of messages) {
    const calls = tool_calls.map(({ function: call }) => `→ ${call.name} ${JSON.stringify(call.arguments)}`);
    const text = [thinking, ...images.map((_, position) => `[Image ${position + 1}]`), content, ...calls]
      .filter(Boolean)
      .join("\n\n");
    parts.push({ title: tool_name ? `${role} · ${tool_name}` : role, text });
  }
  return parts;
}

function listFields(fields: object): string {
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
}
