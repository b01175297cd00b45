import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { type AgentDraft, api, call, useListing } from "@/api";
import { toast } from "@/ui";
import { draftOf, type Edit, editOf, putEdit, select, useEdits, useSelection, withText } from "./edits";
import { type Entry, fileName } from "./entries";

/** How long typing must pause before the engine checks the draft. */
const pauseMs = 150;

/** The value, once it has stopped changing. The first comes at once. */
function useSettled<Value>(value: Value | undefined): Value | undefined {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(settle, pauseMs, value);
    return () => clearTimeout(timer);
  }, [value]);
  if (settled === undefined && value !== undefined) settle(value);
  return settled;
}

function reviewDraft(draft: AgentDraft) {
  return call(api.POST("/api/editor/review", { body: draft }));
}

export type Document = ReturnType<typeof useDocument>;

/** One definition in the editor: its file as it is now, the user's edit of it, and what the engine makes of that. */
export function useDocument(workspace: string, { id, path, agent }: Entry) {
  const stored = useEdits((edits) => edits[id]);
  const [saving, setSaving] = useState(false);
  const read = useListing(
    async () => {
      const at = Date.now();
      if (!path) return { at };
      const outcome = await api.GET("/api/editor/file", { params: { query: { workspace, path } } });
      return outcome.response.status === 409 ? { at, gone: true } : { at, file: await call(Promise.resolve(outcome)) };
    },
    { topics: ["agents"] },
  );
  const { file, gone } = (!saving && read.data && read.data.at >= (stored?.savedAt ?? 0) && read.data) || {};
  const outdated = Boolean(stored?.base && (gone || (file && file.version !== stored.base.version)));
  const lastRead = read.data?.file;
  const edit = useMemo(() => stored ?? (lastRead && editOf(workspace, lastRead)), [stored, lastRead, workspace]);
  const foreign = path ? undefined : agent?.name;
  const draft = useMemo(
    (): AgentDraft | undefined => (foreign ? { workspace, agent: foreign, text: "" } : edit && draftOf(edit)),
    [workspace, foreign, edit],
  );

  const settled = useSettled(draft);
  const query = useMemo(() => JSON.stringify(settled), [settled]);
  const reviewed = useListing(async () => settled && { draft: settled, review: await reviewDraft(settled) }, {
    topics: ["agents", "settings"],
    query,
  });
  const review = reviewed.data?.review;
  const current = reviewed.data && settled === draft && JSON.stringify(reviewed.data.draft) === query;

  const comesToNothing = Boolean(
    current &&
      review?.has_keys &&
      review.text === stored?.base?.text &&
      review.flaws.every((flaw) => flaw.key || flaw.line),
  );
  useEffect(() => {
    if (stored?.same && outdated) putEdit(id, undefined);
    else if (stored && !stored.same && comesToNothing) putEdit(id, { ...stored, same: true });
  }, [id, stored, outdated, comesToNothing]);

  const dropIfSame = useEffectEvent(() => useEdits.getState()[id]?.same && putEdit(id, undefined));
  useEffect(() => () => void dropIfSame(), []);

  /** Takes the edit as it is now, which may be newer than the last drawing. */
  function change(update: (edit: Edit) => Edit) {
    const latest = useEdits.getState()[id] ?? edit;
    if (latest) putEdit(id, update(latest));
    if (useSelection.getState().id !== id) select(id); // it was shown only for being first in the list
  }

  async function save() {
    if (!edit) return;
    setSaving(true);
    try {
      const body = draftOf(edit);
      const base = await call(
        edit.base
          ? api.PUT("/api/editor/file", { body: { ...body, version: edit.base.version } })
          : api.POST("/api/editor/files", { body }),
      );
      // What was typed in the meantime stays unsaved.
      const latest = useEdits.getState()[id] ?? edit;
      const text = latest.text === edit.text ? base.text : latest.text;
      const same = latest.text === edit.text && latest.values === edit.values;
      putEdit(base.path, { ...latest, base, text, place: undefined, same, savedAt: Date.now() });
      if (base.path !== id) {
        putEdit(id, undefined);
        select(base.path);
      }
      toast(`Saved ${fileName(base.path)}.`);
    } finally {
      setSaving(false);
      read.reload();
    }
  }

  /** The text with the form's changes made in it. */
  async function fullText(): Promise<string> {
    return draft ? (await reviewDraft(draft)).text : "";
  }

  /** Moves the form's changes into the text, where Source shows them. */
  async function flatten() {
    if (!stored?.changed.length) return;
    const text = await fullText();
    change((latest) => (latest.values === stored.values ? withText(latest, text) : latest));
  }

  const dirty = Boolean(stored && !stored.same);
  return {
    edit,
    draft,
    /** The draft that `review` is of. */
    reviewedDraft: reviewed.data?.draft,
    review,
    error: read.error ?? reviewed.error,
    retry: () => [read, reviewed].map(({ reload }) => reload()),
    readOnly: Boolean(foreign),
    dirty,
    /** Set while there are unsaved edits to a file that has changed. `file` is absent if it is gone. */
    conflict: dirty && outdated ? { file } : undefined,
    change,
    save,
    fullText,
    flatten,
    discard: () => putEdit(id, undefined),
  };
}
