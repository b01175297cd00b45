import { execSync } from "node:child_process";
import type { Page } from "@playwright/test";
import {
  awkward,
  button,
  calling,
  composer,
  delegating,
  expect,
  fail,
  inspect,
  saying,
  send,
  stall,
  test,
  transcript,
  turnEnded,
} from "./harness";

const { long, japanese, arabic } = awkward;
const model = `hf.co/accounting/${long}:q4_k_m`;
const file = `docs/${long}/${long}.md`;
const tab = (page: Page, name: string) => page.getByRole("tab", { name });

test.use({ ollamaOptions: { models: [{ name: model, tools: true, thinking: true }] } });

test("a chat holds long names, Japanese and Arabic", async ({ page, ollama, workspace }) => {
  workspace.write(`.drover/agents/${long}.md`, `---\nname: ${long}\ndescription: ${arabic}\n---\nYou audit.\n`);
  await expect(page.getByRole("list", { name: "Subagents" })).toContainText(long);
  await composer(page).fill("@");
  await expect(page.getByRole("option").first()).toBeVisible();
  await inspect(page, "new-chat");

  const table = `| File | ${long} | ${long} |\n|-|-|-|\n| a | ${japanese} | 3 |`;
  await ollama.queue(saying(`${japanese}\n\n${table}\n\n\`\`\`py\nprint("${long.repeat(3)}")\n\`\`\``));
  await send(page, japanese);
  await turnEnded(page);
  await inspect(page, "japanese");

  await button(page, /^New chat \(/).click();
  await ollama.queue(
    delegating(long, arabic),
    calling("read", { path: "auth/jwt.py" }, { thinking: arabic }),
    calling("write", { path: file, content: `${arabic}\n${japanese}\n${long.repeat(3)}\n` }),
    saying(`${arabic}\n\n- ${arabic} \`verify(token)\`\n- See auth/jwt.py:7.`),
    saying("Done."),
  );
  await send(page, `${arabic} yourself`);
  await expect(page.getByRole("region", { name: "Approval" })).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toHaveCSS("direction", "rtl");
  await send(page, long);
  await inspect(page, "approval");
  await button(page, "Withdraw to the composer").click();
  await button(page, "Allow").click();
  await turnEnded(page);
  await tab(page, "Timeline").click();
  await expect(page.getByRole("article", { name: `${long} track` })).toBeVisible();
  await inspect(page, "timeline");
  await tab(page, "Changes").click();
  await expect(page.getByRole("tabpanel")).toContainText(japanese);
  await inspect(page, "changes");
  await button(page, "Undo").click();
  await expect(button(page, "Undo 1 file")).toBeEnabled();
  await inspect(page, "undo");
  await page.keyboard.press("Escape");

  await button(transcript(page), "auth/jwt.py:7").click();
  await expect(page.getByRole("dialog")).toContainText("import hmac");
  await inspect(page, "file");
  await page.keyboard.press("Escape");
  await button(transcript(page), "Show the exact request").first().click();
  await expect(button(page, "Raw body")).toBeVisible();
  await inspect(page, "request");
});

test("a worktree waits, and a folder with a long name is opened", async ({
  page,
  ollama,
  workspace,
  userHome,
  home,
}) => {
  home.write("settings.yaml", "permissions:\n  mode: auto\n");
  execSync("git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start", {
    cwd: workspace.path,
  });
  await ollama.queue(calling("write", { path: file, content: "Notes\n" }), saying("I wrote the notes."));
  await send(page, "@implementer write notes in an isolated worktree");
  await button(page, "Review and apply").click();
  await expect(button(page, "Apply…")).toBeVisible();
  await inspect(page, "worktree");

  userHome.write(`${long}/${japanese}/README.md`, "");
  await page.keyboard.press("ControlOrMeta+o");
  await page.getByRole("textbox", { name: "Path" }).fill(`${userHome.path}/${long}`);
  await page.keyboard.press("Enter");
  await button(page, japanese).click();
  await expect(page.getByText("There are no folders in this one.")).toBeVisible();
  await inspect(page, "folders");
  await button(page, `Open ${japanese}`).click();
  await page.keyboard.press("ControlOrMeta+\\");
  await button(page, /^Workspace/).click();
  await inspect(page, "empty");
});

test("what fails or is slow to load says so", async ({ page, ollama }) => {
  await expect(button(page, `Model: ${model}`)).toBeVisible();
  await ollama.stop();
  await send(page, "Are you there?");
  await expect(button(page, "Start Ollama and retry")).toBeVisible();
  await fail(page, "/changes");
  await page.keyboard.press("ControlOrMeta+\\");
  await tab(page, "Changes").click();
  await expect(page.getByText("The changes could not be listed")).toBeVisible();
  await inspect(page, "failed");

  await fail(page, "/api/chats");
  await stall(page, "/api/feed");
  await page.reload();
  await expect(page.getByText("Opening the chat…")).toBeVisible();
  await expect(button(page, "Try again")).toBeVisible();
  await inspect(page, "loading");
});
