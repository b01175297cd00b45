import { useChatModels } from "@/features/chat/ModelMenu";
import { Button, Field, Select, Textarea } from "@/ui";
import { useSession } from "./session";

const starters = {
  Reviewer: "Review changes to our API for anything that would break a client. Report it, and never edit.",
  Fixer: "Run the linter and fix what it reports, without changing behaviour.",
  Researcher: "Search the web for the answer to a technical question, and cite the sources.",
};

/** The wizard's first page. */
export function Describe() {
  const { words, model } = useSession();
  const { models, defaultModel } = useChatModels();
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex min-h-full max-w-xl flex-col justify-center gap-4 p-6">
        <Field
          label="What should the agent do?"
          hint="Say what it must never do, too. Any language that the model knows will do."
        >
          <Textarea
            autoFocus
            dir="auto"
            rows={5}
            className="resize-none text-base"
            value={words}
            onChange={(event) => useSession.setState({ words: event.target.value })}
          />
        </Field>
        <div className="flex items-center gap-2 text-muted">
          Start from
          {Object.entries(starters).map(([label, text]) => (
            <Button
              key={label}
              size="sm"
              disabled={words.trim() !== "" && !Object.values(starters).includes(words)}
              onClick={() => useSession.setState({ words: text })}
            >
              {label}
            </Button>
          ))}
        </div>
        <Field
          label="Written by"
          hint="A larger model writes better instructions. The agent itself runs on the chat's model."
        >
          <Select
            value={model || defaultModel}
            placeholder="No model is ready. See the Models page."
            disabled={models.length === 0}
            options={models.map(({ name, remote }) => ({
              value: name,
              label: remote ? `${name} (remote: your words leave this computer)` : name,
            }))}
            onChange={(name) => useSession.setState({ model: name })}
          />
        </Field>
      </div>
    </div>
  );
}
