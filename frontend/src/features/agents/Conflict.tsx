import { createPatch } from "diff";
import { FileDiff } from "lucide-react";
import { Diff } from "@/transcript/Diff";
import { Button, Callout, Scrollable, useAction } from "@/ui";
import { startAgent, withText } from "./edits";
import type { Entry } from "./entries";
import { merge } from "./merge";
import type { Document } from "./useDocument";

const patchOf = (before: string, after: string) => createPatch("", before, after, "", "", { context: 1 });
const clash = "Your edits touch the same lines, so keep one version or the other.";

/** Lets the user settle a change on disk to a file with unsaved edits. Until then, neither is lost. */
export function Conflict({ document, source }: { document: Document; source: Entry["source"] }) {
  const { conflict, edit } = document;
  const file = conflict?.file;
  const [keepMine] = useAction(async () => {
    const text = await document.fullText();
    if (file) return document.change((edit) => ({ ...withText(edit, text), base: file }));
    startAgent(edit?.workspace ?? "", source === "home" ? "home" : "project", text);
    document.discard();
  });
  // The form's changes are merged as text too. As whole values they would replace what was changed outside.
  const onTop = (mine?: string) => file && edit?.base && mine !== undefined && merge(edit.base.text, mine, file.text);
  const [keepBoth] = useAction(async () => {
    const merged = onTop(await document.fullText());
    if (!file || typeof merged !== "string") throw new Error(clash);
    document.change((edit) => ({ ...withText(edit, merged), base: file }));
  });
  if (!conflict || !edit?.base) return null;

  const fits = typeof onTop(document.review?.text) === "string";
  const actions = (
    <>
      {fits && (
        <Button size="sm" variant="primary" onClick={keepBoth}>
          Apply my edits on top
        </Button>
      )}
      <Button size="sm" onClick={keepMine}>
        {file ? "Keep only mine" : "Keep it as a new agent"}
      </Button>
      <Button size="sm" onClick={document.discard}>
        Discard my edits
      </Button>
    </>
  );
  return (
    <div className="sticky top-2 z-10 rounded-lg bg-canvas">
      <Callout tone="accent" icon={FileDiff} actions={actions}>
        {file
          ? "The file changed on disk while you were editing it:"
          : "The file was moved or deleted while you were editing it."}
        {file && (
          <Scrollable className="mt-1.5 max-h-40 rounded-md border bg-canvas py-1">
            <Diff diff={patchOf(edit.base.text, file.text)} />
          </Scrollable>
        )}
        {file && !fits && <p className="mt-1.5">{clash}</p>}
      </Callout>
    </div>
  );
}
