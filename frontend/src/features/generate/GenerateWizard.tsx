import { Sparkles } from "lucide-react";
import { useState } from "react";
import { type AgentDraft, api, call, type Draft, useListing } from "@/api";
import { TryIt } from "@/features/agents/TryIt";
import { useWorkspace } from "@/shell/navigation";
import { Button, Dialog, Select, useAction, useShortcut } from "@/ui";
import { Describe } from "./Describe";
import { Review } from "./Review";
import { acceptDraft, clearSession, editDraft, useSession } from "./session";
import { useGeneration } from "./useGeneration";

type Place = NonNullable<AgentDraft["place"]>;
type WizardProps = { onClose: () => void; onSaved: (path: string) => void };

const blank: Draft = { name: "", description: "", instructions: "", examples: [], tools: [], withheld: [] };

const places = [
  { value: "project", label: "For this project" },
  { value: "home", label: "For all my projects" },
] as const;

/** A draft as the editor's operations take it. It starts from a file with no tools, so it has only those it lists. */
function asFile({ name, description, instructions, examples, tools }: Draft, workspace: string, place: Place) {
  const values = { name, description, instructions, tools: tools.map(({ tool }) => tool), examples };
  const text = '---\nname: ""\ndescription: ""\ntools: []\n---\n';
  return { workspace, place, text, values, changed: Object.keys(values) } satisfies AgentDraft;
}

/** Describe an agent, watch its draft arrive, refine and try it, and save it. */
export function GenerateWizard({ onClose, onSaved }: WizardProps) {
  const workspace = useWorkspace();
  const { words, model, draft } = useSession();
  const [place, setPlace] = useState<Place>(workspace ? "project" : "home");
  const [revising, setRevising] = useState(false);
  const writing = useGeneration((written) => {
    acceptDraft(written);
    setRevising(false);
  });

  const file = draft && asFile(draft, workspace, place);
  const { data: review } = useListing(async () => file && call(api.POST("/api/editor/review", { body: file })), {
    topics: ["agents"],
    query: JSON.stringify(file),
  });
  const [save, saving] = useAction(async (body: AgentDraft) => {
    const { path } = await call(api.POST("/api/editor/files", { body }));
    clearSession();
    onSaved(path);
  });

  const shown = writing.brief ? (writing.partial ?? writing.brief.draft ?? blank) : revising ? undefined : draft;
  const generate = !shown && words.trim() !== "" ? () => writing.start({ words, model }) : undefined;
  useShortcut("Mod+Enter", generate);

  const footer = shown ? (
    <>
      <Button disabled={writing.brief !== undefined} onClick={() => setRevising(true)}>
        Back
      </Button>
      <p className="min-w-0 flex-1 px-1 text-xs text-muted">
        {shown.tools.length > 0 && `It may use ${shown.tools.map(({ tool }) => tool).join(", ")}.`}
      </p>
      <div className="w-48">
        <Select
          aria-label="Where to save it"
          value={place}
          options={places.slice(workspace ? 0 : 1)}
          onChange={setPlace}
        />
      </div>
      <Button
        variant="primary"
        busy={saving}
        disabled={writing.brief !== undefined || Boolean(review?.flaws.length)}
        onClick={() => file && save(file)}
      >
        Save
      </Button>
    </>
  ) : (
    <>
      {draft && <Button onClick={() => setRevising(false)}>Return to the draft</Button>}
      <Button variant="primary" icon={Sparkles} disabled={!generate} onClick={generate}>
        Generate
      </Button>
    </>
  );

  return (
    <Dialog large title="Generate an agent" onClose={onClose} footer={footer}>
      {shown ? (
        <div className="flex min-h-0 flex-1">
          <Review draft={shown} review={review} writing={writing} />
          <section aria-label="Try it" className="flex w-80 shrink-0 flex-col border-l bg-card">
            <h3 className="px-4 pt-4 font-medium">{writing.brief ? "Sample requests" : "Try it"}</h3>
            {file && !writing.brief ? (
              <TryIt
                draft={file}
                basis={JSON.stringify({ ...file.values, examples: [] })}
                samples={shown.examples}
                onSamples={(examples) => editDraft({ examples })}
              />
            ) : (
              <p className="px-4 py-2 wrap-anywhere whitespace-pre-line text-muted">
                {shown.examples.join("\n") || "They come last. Then you can try the agent here."}
              </p>
            )}
          </section>
        </div>
      ) : (
        <Describe />
      )}
    </Dialog>
  );
}
