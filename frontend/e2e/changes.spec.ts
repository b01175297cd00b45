import { execSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { button, calling, delegating, expect, expectAccessible, saying, send, test, turnEnded } from "./harness";

const changesOf = (page: Page, agent: string) => page.getByRole("article", { name: `${agent} changes` });
const card = (page: Page) => page.getByRole("article", { name: "implementer task" });

const fixComparison = calling("edit", {
  path: "auth/jwt.py",
  old: "signature == expected",
  new: "hmac.compare_digest(signature, expected)",
});
const retitle = calling("edit", { path: "README.md", old: "# Billing", new: "# Billing API" });

test.beforeEach(({ home }) => home.write("settings.yaml", "permissions:\n  mode: auto\n"));

test("a turn is undone from the Changes tab, apart from a file that was edited since", async ({
  page,
  ollama,
  workspace,
}) => {
  await ollama.queue(
    delegating("implementer", "Use a constant-time comparison"),
    fixComparison,
    saying("Fixed."),
    retitle,
    calling("bash", { command: "echo done > notes.txt" }),
    saying("All done."),
  );
  await send(page, "Go");
  await turnEnded(page);
  await button(card(page), "Review or undo").click();
  await expect(changesOf(page, "implementer")).toBeFocused();
  await expect(changesOf(page, "implementer")).toContainText("hmac.compare_digest");
  await expect(changesOf(page, "Drover")).toContainText(/echo done.*not in a git repository/);
  await expectAccessible(page);

  workspace.write("README.md", "# Mine\n");
  await button(page, "Undo the turn").click();
  await expect(page.getByRole("checkbox", { name: /README.md.*edited since/ })).toBeDisabled();
  await expectAccessible(page);
  await button(page, "Undo 1 file").click();
  await expect(card(page)).toContainText("You undid these changes.");
  expect(workspace.read("auth/jwt.py")).toContain("signature == expected");
  expect(workspace.read("README.md")).toBe("# Mine\n");
});

test("a worktree is applied in part, and the rest is discarded", async ({ page, ollama, workspace }) => {
  execSync("git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start", {
    cwd: workspace.path,
  });
  await ollama.queue(fixComparison, retitle, saying("Fixed."));
  await send(page, "@implementer fix the token check in an isolated worktree");
  await turnEnded(page);
  await button(card(page), "Review and apply").click();
  await expect(changesOf(page, "implementer")).toBeFocused();
  await expect(changesOf(page, "implementer")).toContainText("hmac.compare_digest");
  expect(workspace.read("auth/jwt.py")).toContain("signature == expected");
  await expectAccessible(page);

  workspace.write("README.md", "# Mine\n\nIssues invoices.\n");
  await button(page, "Apply…").click();
  await expect(page.getByRole("checkbox", { name: /README.md.*conflict markers/ })).not.toBeChecked();
  await button(page, "Apply 1 file").click();
  await expect(changesOf(page, "implementer")).toHaveCount(2);
  expect(workspace.read("auth/jwt.py")).toContain("hmac.compare_digest");

  await button(page, "Discard…").click();
  await button(page, "Discard").click();
  await expect(changesOf(page, "implementer")).toHaveCount(1);
  expect(workspace.read("README.md")).toContain("# Mine");
});
