export const commands = [
  { name: "new", description: "Start a new chat" },
  { name: "model", description: "Choose this chat's model" },
  { name: "compact", description: "Shorten what the model sees of this chat" },
  { name: "agents", description: "Open the agent editor" },
  { name: "reload-plugins", description: "Read agents, skills and plugins again" },
] as const;

export type Command = { name: (typeof commands)[number]["name"]; argument: string };

/** Reads a message as a command. Other text that starts with a slash, such as a path, is an ordinary message. */
export function parseCommand(text: string): Command | undefined {
  const [, word, argument = ""] = /^\/(\S+)\s*(.*)$/s.exec(text.trim()) ?? [];
  const command = commands.find(({ name }) => name === word?.toLowerCase());
  return command && { name: command.name, argument };
}

/** The word at the caret that can be completed, from `start` to `end` of the text. */
export type Trigger = { sign: "@" | "/"; query: string; start: number; end: number };

const longestWord = 300;

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const typed =
    text
      .slice(Math.max(0, caret - longestWord), caret)
      .split(/\s/)
      .at(-1) ?? "";
  const start = caret - typed.length;
  const end = caret + text.slice(caret).search(/\s|$/);
  if (typed.startsWith("@")) return { sign: "@", query: typed.slice(1), start, end };
  if (typed.startsWith("/") && start === 0) return { sign: "/", query: typed.slice(1), start, end };
}

/** Replaces the trigger's word, and leaves the caret after the space that follows it. */
export function complete(text: string, { sign, start, end }: Trigger, value: string): { text: string; caret: number } {
  const head = `${text.slice(0, start)}${sign}${/\s/.test(value) ? `"${value}"` : value} `;
  return { text: head + text.slice(end).replace(/^ /, ""), caret: head.length };
}
