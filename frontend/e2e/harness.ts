import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { test as base, expect, type Page } from "@playwright/test";
import { firstLine, type Ollama, type OllamaOptions, startOllama } from "./ollama";

export { expect } from "@playwright/test";
export { awkward, expectAccessible, fail, inspect, stall } from "./inspect";
export { calling, delegating, saying } from "./ollama";

/** A folder of a test's own. Paths are relative to it. */
export class Folder {
  constructor(readonly path: string) {
    mkdirSync(path, { recursive: true });
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  write(name: string, text: string | Buffer) {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), text);
  }
}

const tokenModule = `import hmac


def verify(token, key):
    payload, signature = token.rsplit(".", 1)
    expected = hmac.new(key, payload.encode(), "sha256").hexdigest()
    if signature == expected:
        return payload
    raise ValueError("bad signature")
`;

type Drover = { url: string; run: (...args: string[]) => Promise<string> };

type Fixtures = {
  /** Set with `test.use`. */
  ollamaOptions: OllamaOptions;
  /** The user's home folder, which holds all the rest. */
  userHome: Folder;
  /** Drover's home. */
  home: Folder;
  /** The project that Drover is started in. It holds auth/jwt.py and README.md. */
  workspace: Folder;
  ollama: Ollama;
  /** `drover serve`, with an engine of its own. `run` runs another command against that engine. */
  drover: Drover;
};

/** Every test gets its own Drover, scripted Ollama and project, and a `page` that shows the window. */
export const test = base.extend<Fixtures>({
  ollamaOptions: [{}, { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  userHome: async ({}, use) => {
    const path = realpathSync(mkdtempSync(join(tmpdir(), "drover-")));
    await use(new Folder(path));
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  },

  home: ({ userHome }, use) => use(new Folder(join(userHome.path, ".drover"))),

  workspace: async ({ userHome }, use) => {
    const workspace = new Folder(join(userHome.path, "billing-api"));
    workspace.write("auth/jwt.py", tokenModule);
    workspace.write("README.md", "# Billing\n\nIssues invoices.\n");
    await use(workspace);
  },

  ollama: async ({ ollamaOptions, userHome }, use) => {
    const ollama = await startOllama(ollamaOptions, new Folder(join(userHome.path, ".bin")).path);
    await use(ollama);
    await ollama.close();
  },

  drover: async ({ userHome, home, workspace, ollama }, use) => {
    const binary = process.env.DROVER ?? "";
    const PATH = join(userHome.path, ".bin") + delimiter + process.env.PATH;
    const options = {
      cwd: workspace.path,
      env: { PATH, HOME: userHome.path, DROVER_HOME: home.path, OLLAMA_HOST: ollama.url },
    };
    const run = async (...args: string[]) => {
      const running = promisify(execFile)(binary, args, options);
      running.child.stdin?.end();
      return (await running).stdout;
    };
    const server = spawn(binary, ["serve", "--port", "0"], { ...options, stdio: ["ignore", "pipe", "ignore"] });
    const exited = once(server, "exit");
    await use({ url: /http:\S+/.exec(await firstLine(server.stdout))?.[0] ?? "", run });
    server.kill();
    await exited;
    await run("quit");
  },

  page: async ({ page, drover }, use) => {
    const crashes: Error[] = [];
    page.on("pageerror", (error) => crashes.push(error));
    await page.goto(drover.url);
    await use(page);
    expect(crashes).toEqual([]);
  },
});

export const composer = (page: Page) => page.getByRole("textbox", { name: "Message", exact: true });
export const transcript = (page: Page) => page.getByRole("region", { name: "Transcript" });
export const button = (scope: Pick<Page, "getByRole">, name: string | RegExp) =>
  scope.getByRole("button", { name, exact: true });

/** Sends a message, and waits until the chat shows it. */
export async function send(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press("Enter");
  await expect(
    transcript(page)
      .getByRole("article")
      .filter({ hasText: text.replaceAll("`", "") })
      .first(),
  ).toBeVisible();
}

export async function turnEnded(page: Page) {
  await expect(button(page, "Retry")).toBeVisible();
}
