import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const frontend = join(import.meta.dirname, "..");

function run(command: string, ...args: string[]) {
  execFileSync(command, args, { cwd: frontend, stdio: "inherit", env: { ...process.env, CGO_ENABLED: "0" } });
}

/** Builds the scripted Ollama, and Drover too unless $DROVER names a binary. */
export default function build() {
  const folder = mkdtempSync(join(tmpdir(), "drover-e2e-"));
  process.env.SCRIPTED_OLLAMA = join(folder, "scripted-ollama");
  run("go", "build", "-o", process.env.SCRIPTED_OLLAMA, "./e2e/ollama");
  if (!process.env.DROVER) {
    process.env.DROVER = join(folder, "drover");
    run("npm", "run", "build", "--", "--logLevel=warn");
    run("go", "build", "-o", process.env.DROVER, "..");
  }
  return () => rmSync(folder, { recursive: true });
}
