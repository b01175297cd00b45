import clsx from "clsx";
import { X } from "lucide-react";
import { memo, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { AgentDraft, Agents } from "@/api";
import { ErrorState, IconButton, LoadingState, Scrollable, useAction, useShortcut } from "@/ui";
import { AgentForm } from "./AgentForm";
import { Conflict } from "./Conflict";
import { EditorHeader } from "./EditorHeader";
import { withText, withValues } from "./edits";
import type { Entry } from "./entries";
import { FormContext, type FormState, useForm, useKey } from "./form";
import { Source } from "./Source";
import { Standing } from "./Standing";
import { TryIt } from "./TryIt";
import { useDocument } from "./useDocument";

export type View = "form" | "source";

/** One definition as a form or as text, beside a place to try it. */
export function Editor({ workspace, entry, listing }: { workspace: string; entry: Entry; listing: Agents }) {
  const document = useDocument(workspace, entry);
  const { edit, draft, reviewedDraft, review, readOnly, error } = document;
  const [view, setView] = useState<View>("form");
  const [trying, setTrying] = useState(false);
  if (review && !review.has_keys && view === "form") setView("source");
  const [show] = useAction(async (next: View) => {
    if (next === "source") await document.flatten();
    setView(next);
  });

  const beside = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (trying) beside.current?.querySelector<HTMLElement>("[data-task]")?.focus();
  }, [trying]);
  useShortcut("Escape", trying ? () => setTrying(false) : undefined);

  const latest = useRef(document);
  useLayoutEffect(() => {
    latest.current = document;
  });
  const form = useMemo(
    (): FormState | undefined =>
      review &&
      reviewedDraft && {
        id: entry.id,
        workspace,
        listing,
        draft: reviewedDraft,
        review,
        readOnly,
        setValues: (values) => latest.current.change((edit) => withValues(edit, values)),
      },
    [entry.id, workspace, listing, reviewedDraft, review, readOnly],
  );

  if (!form || !draft) {
    return error ? (
      <ErrorState title={`${entry.title} cannot be opened`} message={error} onRetry={document.retry} />
    ) : (
      <LoadingState label={`Opening ${entry.title}…`} />
    );
  }
  const notices = (
    <>
      <Conflict document={document} source={entry.source} />
      <Standing entry={entry} error={error} />
    </>
  );
  return (
    <FormContext value={form}>
      <div className="relative flex min-w-0 flex-1">
        <section aria-label="Editor" className="@container flex min-w-0 flex-1 flex-col">
          <EditorHeader entry={entry} document={document} view={view} onView={show} onTry={() => setTrying(true)} />
          {view === "form" ? (
            <Scrollable tabIndex={readOnly ? 0 : -1} className="relative min-h-0 flex-1">
              <div className="mx-auto flex max-w-4xl flex-col gap-3.5 px-6 pt-4 pb-6">
                {notices}
                <AgentForm saved={entry.agent} />
              </div>
            </Scrollable>
          ) : (
            <>
              <div className="flex max-h-1/2 shrink-0 flex-col gap-2 overflow-y-auto border-b p-3 empty:hidden">
                {notices}
              </div>
              <Source
                label="Source"
                language="frontmatter"
                readOnly={readOnly}
                flaws={form.review.flaws}
                value={edit && edit.changed.length === 0 ? edit.text : form.review.text}
                onChange={(text) => document.change((edit) => withText(edit, text))}
              />
            </>
          )}
        </section>
        <aside
          ref={beside}
          aria-label="Try it"
          className={clsx(
            "flex w-85 shrink-0 flex-col border-l bg-sidebar",
            trying ? "inset-y-0 right-0 z-10 max-xl:absolute max-xl:shadow-2xl" : "max-xl:hidden",
          )}
        >
          <header className="flex h-[46px] shrink-0 items-center gap-2 border-b px-4">
            <h2 className="flex-1 font-semibold">Try it</h2>
            {!readOnly && <span className="text-xs text-muted">uses your unsaved draft</span>}
            <IconButton icon={X} label="Close Try it" className="xl:hidden" onClick={() => setTrying(false)} />
          </header>
          <Trials draft={draft} />
        </aside>
      </div>
    </FormContext>
  );
}

const Trials = memo(function Trials({ draft }: { draft: AgentDraft }) {
  const { readOnly, review } = useForm();
  const [examples = [], setExamples] = useKey("examples");
  const [unsaved, setUnsaved] = useState<string[]>();
  const { name, description, tools } = review.written;
  return (
    <TryIt
      draft={draft}
      samples={unsaved ?? examples}
      onSamples={readOnly || !review.has_keys ? setUnsaved : setExamples}
      basis={JSON.stringify([name, description, tools])}
    />
  );
});
