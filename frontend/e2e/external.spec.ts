import { button, expect, expectAccessible, send, test, turnEnded } from "./harness";

/** An agent that asks leave for one edit, and makes it. */
const program = `
const write = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (update) => write({ method: "session/update", params: { sessionId: "s", update } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
let prompt;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (method === "initialize") return write({ id, result: { protocolVersion: 1 } });
  if (method === "session/new") return write({ id, result: { sessionId: "s" } });
  if (method === "session/prompt") {
    prompt = id;
    say("I will retitle it.");
    const content = [{ type: "diff", path: "README.md", oldText: "# Billing", newText: "# Invoices" }];
    const toolCall = { toolCallId: "1", title: "Edit", kind: "edit", content };
    const options = [{ optionId: "yes", name: "Yes", kind: "allow_once" }];
    return write({ id: "ask", method: "session/request_permission", params: { sessionId: "s", toolCall, options } });
  }
  require("fs").writeFileSync("README.md", "# Invoices\\n\\nIssues invoices.\\n");
  update({ sessionUpdate: "tool_call_update", toolCallId: "1", status: "completed" });
  say("The title is Invoices now.");
  write({ id: prompt, result: { stopReason: "end_turn" } });
});`;

test("an external agent asks in the dock and works in its pane", async ({ page, home, workspace }) => {
  home.write("agent.cjs", program);
  const entry = `external_agent: {id: custom, options: {command: node ${home.path}/agent.cjs}}`;
  home.write("agents/outsider.md", `---\nname: outsider\ndescription: Edits.\n${entry}\n---\nBe brief.`);
  await send(page, "@outsider retitle the README");

  await expect(page.getByText(/It would run with all your rights/)).toBeVisible();
  await button(page, "Allow").click();
  await expect(page.getByText("I will retitle it.")).toBeVisible();
  await expect(page.getByText(/wants to edit/)).toBeVisible();
  await expectAccessible(page);
  await button(page, "Allow").click();

  await turnEnded(page);
  await expect(page.getByText("Ran 1 external agent · changed README.md").first()).toBeVisible();
  expect(workspace.read("README.md")).toContain("# Invoices");
});
