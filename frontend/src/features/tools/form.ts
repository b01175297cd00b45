import type { Entry } from "@/api";

/** An entry as the form holds it. `target` is a command line or an address, and `pairs` its variables or headers. */
export type Form = { name: string; type: NonNullable<Entry["type"]>; target: string; pairs: string };

export function formOf(name = "", entry: Entry = {}): Form {
  const type = entry.type ?? "stdio";
  const words = entry.command === undefined ? [] : [entry.command, ...(entry.args ?? [])];
  const pairs = Object.entries({ ...entry.env, ...entry.headers }).map((pair) =>
    pair.join(type === "stdio" ? "=" : ": "),
  );
  return { name, type, target: entry.url ?? words.map(quote).join(" "), pairs: pairs.join("\n") };
}

/** The form as mcp.json has it. What the form does not show is kept from `before`. Throws a sentence for the user. */
export function textOf({ name, type, target, pairs }: Form, before: Entry = {}): string {
  if (!name.trim()) throw new Error("Give the server a name.");
  if (!target.trim()) throw new Error(type === "stdio" ? "Type the command that starts it." : "Type its address.");
  const { command: _command, args: _args, env: _env, url: _url, headers: _headers, ...kept } = before;
  const [command, ...args] = type === "stdio" ? split(target) : [];
  const entry =
    type === "stdio" ? { command, args, env: read(pairs, "=") } : { url: target.trim(), headers: read(pairs, ":") };
  return JSON.stringify({ mcpServers: { [name.trim()]: { ...kept, type, ...entry } } });
}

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
