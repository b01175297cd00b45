import { homedir } from "node:os";
import { join } from "node:path";
import { button, calling, composer, expect, expectAccessible, saying, send, test, turnEnded } from "./harness";

const tools = process.env.DROVER_TOOLS ?? join(homedir(), ".cache/drover/tools");
const filesystem = join(tools, "mcp/node_modules/.bin/mcp-server-filesystem");

test("a server is added by form, switched, and says what it lacks", async ({ page, home }) => {
  await button(page, "Tools").click();
  await expect(page.getByText("No MCP servers yet")).toBeVisible();
  await button(page, "Add a server").click();
  await page.getByLabel("Name").fill("files");
  await page.getByLabel("Command", { exact: true }).fill(`"${filesystem}" .`);
  await expectAccessible(page);
  await button(page, "Add and start").click();

  const row = page.getByRole("listitem", { name: "files" });
  await button(row, /^files Running/).click();
  await expect(row.getByLabel("read_text_file only reads")).toBeChecked();
  await expect(row.getByLabel("write_file only reads")).not.toBeChecked();
  await row.getByRole("switch", { name: "Use write_file" }).click();
  await expect(row).toContainText(/13 of 14 tools≈ [\d,]+ tokens/);
  await button(row, "Log").click();
  await expect(row.getByRole("log")).toContainText("running on stdio");

  await button(row, "Use it").click();
  await expect(composer(page)).toHaveValue(/^@general-purpose/);

  await button(page, "Tools").click();
  await button(row, /^files /).click();
  await button(page, "Add a server").click();
  await button(page, "Paste JSON").click();
  await page.getByLabel(/^JSON/).fill('"lost": {\n"command": uvx}');
  await button(page, "Add and start").click();
  await expect(page.getByRole("alert")).toContainText("Line 2: This is not valid JSON");
  await page.getByLabel(/^JSON/).fill('"lost": {"command": "no-such-program"}');
  await button(page, "Add and start").click();
  await expect(page.getByRole("listitem", { name: "lost" })).toContainText("no-such-program was not found");
  await expectAccessible(page);

  await button(row, "Remove").click();
  await button(page.getByRole("dialog"), "Remove").click();
  await expect(row).toHaveCount(0);
  expect(JSON.parse(home.read("mcp.json"))).toEqual({ mcpServers: { lost: { command: "no-such-program" } } });
});

test("a project's server is approved and its tools are marked in the dock", async ({ page, workspace, ollama }) => {
  workspace.write(".drover/mcp.json", JSON.stringify({ mcpServers: { files: { command: filesystem, args: ["."] } } }));
  await ollama.queue(calling("mcp__files__read_text_file", { path: "README.md" }), saying("It issues invoices."));
  await send(page, "@general-purpose What is this?");

  const dock = page.getByRole("region", { name: "Approval" });
  await expect(dock).toContainText(`${filesystem} .`);
  await button(dock, "Allow in this project").click();
  await expect(dock.getByRole("checkbox", { name: /^read_text_file/ })).toBeChecked();
  await expectAccessible(page);
  await button(dock, "Save and go on").click();
  await turnEnded(page);
  expect((await ollama.requests()).at(-1)).toContain("Issues invoices.");
});
