import { Undo2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { AgentReview, Draft } from "@/api";
import { Button, Callout, Field, IconButton, Input, Spinner, Textarea } from "@/ui";
import { editDraft, undoDraft, useSession } from "./session";
import { Tools } from "./Tools";
import type { Writing } from "./useGeneration";

type ReviewProps = { draft: Draft; review?: AgentReview; writing: Writing };

const fieldKeys = ["name", "description", "instructions"] as const;

/** The draft as it arrives, and then as a form. */
export function Review({ draft, review, writing }: ReviewProps) {
  const before = useSession((session) => session.earlier.at(-1));
  const locked = writing.brief !== undefined;
  const flaws = (!locked && review?.flaws) || [];
  const flawOf = (key: string) => flaws.find((flaw) => flaw.key === key)?.reason;
  const otherFlaw = flaws.find((flaw) => !fieldKeys.some((key) => key === flaw.key));
  const rival = !locked && review?.rival;

  const control = (key: (typeof fieldKeys)[number]) => ({
    dir: "auto",
    value: draft[key],
    readOnly: locked,
    onChange: (event: { target: { value: string } }) => editDraft({ [key]: event.target.value }),
  });

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-4">
        {otherFlaw && <Callout>{otherFlaw.reason}</Callout>}
        <Field
          label="Name"
          error={flawOf("name")}
          hint={
            rival &&
            `Another agent has this name, and ${rival.wins ? "would hide this one" : "this one would hide it"}.`
          }
        >
          <Input {...control("name")} />
        </Field>
        <Field label="When should it be used?" error={flawOf("description")}>
          <Textarea rows={2} className="resize-none" {...control("description")} />
        </Field>
        <Field label="Instructions" error={flawOf("instructions")}>
          <Textarea rows={6} {...control("instructions")} />
        </Field>
        <Tools draft={draft} before={locked ? writing.brief?.draft : before} writing={locked} />
      </div>
      <div className="border-t px-4 py-3">
        <Progress writing={writing} />
        <Refine draft={draft} writing={writing} canUndo={before !== undefined} />
      </div>
    </div>
  );
}

function Progress({ writing }: { writing: Writing }) {
  if (writing.failure) {
    const actions = (
      <>
        <Button size="sm" onClick={writing.retry}>
          Try again
        </Button>
        <Button size="sm" onClick={writing.stop}>
          {writing.brief?.draft ? "Keep the draft as it was" : "Change the description"}
        </Button>
      </>
    );
    return <Callout actions={actions}>{writing.failure}</Callout>;
  }
  if (!writing.step) return null;
  return (
    <div className="flex h-8 items-center gap-2 text-muted">
      <Spinner />
      <span role="status" className="min-w-0 flex-1 truncate">
        {writing.step}…
      </span>
      <Button onClick={writing.stop}>Stop</Button>
    </div>
  );
}

/** The words stay until they have led to a new draft. */
function Refine({ draft, writing, canUndo }: { draft: Draft; writing: Writing; canUndo: boolean }) {
  const { model, earlier } = useSession();
  const [words, setWords] = useState("");
  useEffect(() => setWords(""), [earlier]);
  if (writing.brief) return null;
  return (
    <form
      className="flex items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        writing.start({ words, draft, model });
      }}
    >
      <Input
        autoFocus
        dir="auto"
        aria-label="Refine in words"
        placeholder="Say what to change, such as “report as a table”"
        value={words}
        onChange={(event) => setWords(event.target.value)}
      />
      <Button type="submit" disabled={words.trim() === ""}>
        Refine
      </Button>
      {canUndo && <IconButton icon={Undo2} label="Go back to the draft before" onClick={undoDraft} />}
    </form>
  );
}
