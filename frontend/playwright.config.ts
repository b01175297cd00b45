import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser || true"])
  .toString()
  .trim();

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/build.ts",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    // Without a Chromium on the PATH, Playwright's own is used.
    launchOptions: { executablePath: chromium || undefined },
    viewport: { width: 1440, height: 860 },
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
  },
});
