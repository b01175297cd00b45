import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

/** The fields of ollamatest.Model that the tests use. `pullDelay` is in nanoseconds. */
export type Model = {
  name: string;
  tools?: boolean;
  thinking?: boolean;
  vision?: boolean;
  cloud?: boolean;
  onCPU?: number;
  pullDelay?: number;
};

/** Without `models`, one called scripted:latest is installed. Those of `library` can be downloaded. */
export type OllamaOptions = { models?: Model[]; library?: Model[] };

/** What the model does with one request. `hold` and `holdEnd` name gates before its first and last chunk. */
export type Reply = {
  content?: string;
  thinking?: string;
  calls?: { name: string; args: string }[];
  fault?: "cut-stream" | "runner-crash";
  delayMs?: number;
  hold?: string;
  holdEnd?: string;
};

export const saying = (content: string, more?: Reply): Reply => ({ content, ...more });

export const calling = (name: string, args: object, more?: Reply): Reply => ({
  calls: [{ name, args: JSON.stringify(args) }],
  ...more,
});

export const delegating = (agent: string, prompt: string): Reply =>
  calling("task", { subagent_type: agent, prompt, description: prompt });

export async function firstLine(output: Readable): Promise<string> {
  for await (const line of createInterface(output)) return line;
  throw new Error("The process ended without printing its address.");
}

export type Ollama = Awaited<ReturnType<typeof startOllama>>;

/** Starts the scripted Ollama, and puts a stand-in for the ollama command in `bin`, so that no real one is started. */
export async function startOllama(options: OllamaOptions, bin: string) {
  const child = spawn(process.env.SCRIPTED_OLLAMA ?? "", [JSON.stringify(options)], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const [url = "", controls] = (await firstLine(child.stdout)).split(" ");

  async function control(action: string, body?: unknown) {
    const response = await fetch(`${controls}/${action}`, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  const setCommand = (script: string) =>
    writeFileSync(join(bin, "ollama"), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  setCommand("process.exit(1)");

  return {
    url,
    /** Adds replies, which answer the next chat requests in order. */
    queue: (...replies: Reply[]) => control("queue", replies),
    release: (gate: string) => control(`release/${gate}`),
    /** The exact bodies of the chat requests so far. */
    requests: async (): Promise<string[]> => (await control("requests")).json(),
    /** Stops answering. The ollama command cannot start it again until `allowStart`. */
    stop: () => control("stop"),
    allowStart: () => setCommand(`fetch("${controls}/start", { method: "POST" })`),
    async close() {
      child.stdin.end();
      await once(child, "exit");
    },
  };
}
