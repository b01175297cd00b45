import type { Entry } from "@/api";

/** An entry as the form holds it. `target` is a command line or an address, and `pairs` its variables or headers. */
export type Form = { type: NonNullable<Entry["type"]> } & Record<
  "name" | "target" | "pairs" | "cwd" | "timeout" | "tools" | "disabledTools",
  string
>;

export function formOf(name = "", entry: Entry = {}): Form {
  const type = entry.type ?? "stdio";
  const words = entry.command === undefined ? [] : [entry.command, ...(entry.args ?? [])];
  const pairs = Object.entries({ ...entry.env, ...entry.headers }).map((pair) =>
    pair.join(type === "stdio" ? "=" : ": "),
  );
  return {
    name,
    type,
    target: entry.url ?? words.map(quote).join(" "),
    pairs: pairs.join("\n"),
    cwd: entry.cwd ?? "",
    timeout: String(entry.timeout ?? ""),
    tools: entry.tools?.join(", ") ?? "",
    disabledTools: entry.disabledTools?.join(", ") ?? "",
  };
}

/** The form as mcp.json has it. Throws a sentence for the user. */
export function textOf(form: Form, before: Entry = {}): string {
  const { name, type, target, pairs, cwd, timeout } = form;
  if (!name.trim()) throw new Error("Give the server a name.");
  if (!target.trim()) throw new Error(type === "stdio" ? "Type the command that starts it." : "Type its address.");
  if (!/^\d*$/.test(timeout.trim()) || Number(timeout) > longestCall)
    throw new Error(`Give the time for a call as a whole number of seconds, up to ${longestCall}.`);
  const [command, ...args] = type === "stdio" ? split(target) : [];
  const entry: Entry = {
    type,
    ...(type === "stdio"
      ? { command, args, env: read(pairs, "="), cwd: cwd.trim() || undefined }
      : { url: target.trim(), headers: read(pairs, ":") }),
    timeout: Number(timeout) || undefined,
    // An empty list offers no tool, and must not become no list, which offers all.
    tools: namesIn(form.tools) ?? (before.tools?.length === 0 ? [] : undefined),
    disabledTools: namesIn(form.disabledTools),
  };
  return JSON.stringify({ mcpServers: { [name.trim()]: entry } });
}

const longestCall = 3600;

const namesIn = (text: string) => text.match(/[^\s,]+/g) ?? undefined;

function quote(word: string): string {
  return /^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`;
}

/** Splits at spaces outside quotes. A backslash is plain text, as in a path on Windows. */
function split(line: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ""))) throw new Error("A quote in the command is not closed. Close it.");
  return (line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(quoted, "$1$2"));
}

function read(text: string, sign: "=" | ":"): Record<string, string> {
  const pairs = text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const at = line.indexOf(sign);
    if (at < 1) throw new Error(`Write line ${index + 1} as ${sign === "=" ? "NAME=value" : "Name: value"}.`);
    const value = line.slice(at + 1).trim();
    return [
      [
        line
          .slice(0, at)
          .trim()
          .replace(/^export\s+/, ""),
        value.replace(/^(["'])([^"']*)\1$/, "$2"),
      ],
    ];
  });
  return Object.fromEntries(pairs);
}
