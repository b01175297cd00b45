import { button, calling, delegating, expect, expectAccessible, saying, send, test, turnEnded } from "./harness";

const server = `const server = require("http").createServer((request, reply) => {
  console.log("GET " + request.url);
  reply.end("hello");
});
server.listen(0, "127.0.0.1", () => console.log("Listening on http://127.0.0.1:" + server.address().port));`;

test("a dev server takes one click, shows its output and is stopped", async ({ page, workspace, ollama }) => {
  workspace.write("server.js", server);
  await ollama.queue(calling("bash", { command: "node server.js" }), saying("It is up."));
  await send(page, "Bring the site up");
  const dock = page.getByRole("region", { name: "Approval" });
  await expect(dock).toContainText("does not exit by itself");
  await button(dock, "Allow").click();
  await turnEnded(page);

  const running = page.getByRole("region", { name: "Running commands" });
  const address = `http://${await button(running, /^localhost:/).innerText()}/invoices`;
  expect(await (await fetch(address)).text()).toBe("hello");
  await button(running, "Running node server.js").click();
  await expect(running).toContainText("GET /invoices");
  await expectAccessible(page);

  await button(running, "Stop node server.js").click();
  await expect(running).toBeHidden();
  await expect(button(page, /Ran node server\.js stopped/)).toBeVisible();
  await expect(fetch(address)).rejects.toThrow();
});

test("a subagent's command is left running in its pane, and stopped there", async ({ page, ollama }) => {
  await ollama.queue(
    delegating("general-purpose", "Follow the log"),
    calling("bash", { command: "tail -f README.md" }),
    saying("I am following it.", { hold: "report" }),
    saying("Done."),
  );
  await send(page, "Keep an eye on things");
  const pane = page.getByRole("article", { name: "general-purpose pane" });
  await button(pane, "Leave running").click();
  await expect(pane.getByRole("img", { name: "left running" })).toBeVisible();
  await expect(pane).toContainText("Issues invoices.");
  await button(pane, "Stop tail -f README.md").click();
  await expect(button(pane, /tail -f README\.md stopped/)).toBeVisible();
  await ollama.release("report");
  await turnEnded(page);
});
