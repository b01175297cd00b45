import { Check, CircleDashed, Plus, RotateCcw, X } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { type AgentDraft, messageOf } from "@/api";
import { Button, IconButton, LineForm, Spinner } from "@/ui";
import { leadOf } from "../chat/useChat";
import { useTrials } from "./trial";

type LeadChoiceProps = { draft: AgentDraft; samples: string[]; onSamples: (samples: string[]) => void; basis: string };

/** Whom the lead gave a sample to, for the draft as it was then. */
type Result = { basis: string; picked: boolean; agents: string[] };

/** Puts each sample to the real lead, one after another, and stops it before any work is done. */
export function LeadChoice({ draft, samples, onSamples, basis }: LeadChoiceProps) {
  const { feed, start, stop, wasStopped } = useTrials();
  const waiting = useStore(feed, ({ chat }) => chat && leadOf(chat)?.live?.label);
  const [results, setResults] = useState(new Map<string, Result>());
  const [asking, setAsking] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const [adding, setAdding] = useState(false);
  const requests = [...new Set(samples)];
  const resultOf = (sample: string) => (results.get(sample)?.basis === basis ? results.get(sample) : undefined);
  const checked = requests.filter(resultOf);

  async function check() {
    setProblem(undefined);
    setResults(new Map());
    try {
      for (const sample of requests) {
        setAsking(sample);
        const { agent, choice } = await start(draft, sample, true);
        const { agents, problem } = await choice;
        if (problem) throw new Error(problem);
        setResults((before) => new Map(before).set(sample, { basis, agents, picked: agents.includes(agent) }));
      }
    } catch (error) {
      if (!wasStopped()) setProblem(messageOf(error));
    }
    setAsking(undefined);
  }

  async function add(text: string) {
    if (text) onSamples([...new Set([...samples, text])]);
    else setAdding(false);
  }

  return (
    <section
      aria-label="Will the lead pick it?"
      className="flex max-h-[38vh] min-h-10 shrink-[3] flex-col rounded-lg border bg-card py-2"
    >
      <div className="flex h-6 shrink-0 items-center gap-1 pr-1.5 pl-3">
        <h3 className="mr-auto font-semibold">Will the lead pick it?</h3>
        {asking === undefined && checked.length > 0 && (
          <span role="status" className="mr-1 text-xs text-muted">
            {checked.filter((sample) => resultOf(sample)?.picked).length} of {checked.length}
          </span>
        )}
        {asking !== undefined ? (
          <Button size="sm" onClick={stop}>
            Stop
          </Button>
        ) : checked.length === requests.length ? (
          checked.length > 0 && <IconButton icon={RotateCcw} label="Check again" onClick={check} />
        ) : (
          <Button size="sm" disabled={!draft.workspace} onClick={check}>
            Check
          </Button>
        )}
        <IconButton icon={Plus} label="Add a sample request" onClick={() => setAdding(true)} />
      </div>
      <div className="mt-1 min-h-0 overflow-y-auto pr-1.5 pl-3 text-xs">
        {requests.length === 0 && !adding && (
          <p className="pr-1.5 text-muted">Add requests that you would want it to get, in your own words.</p>
        )}
        <ul>
          {requests.map((sample) => (
            <li key={sample} className="group flex items-start gap-2 leading-5">
              <Mark result={resultOf(sample)} busy={sample === asking} />
              <span dir="auto" title={sample} className="line-clamp-2 min-w-0 flex-1 wrap-anywhere">
                {sample}
              </span>
              <span className="max-w-2/5 truncate text-muted">
                {sample === asking ? waiting : instead(resultOf(sample))}
              </span>
              <IconButton
                icon={X}
                label={`Remove: ${sample}`}
                className="-ml-1.5 h-5! opacity-0 group-hover:opacity-100 focus-visible:opacity-100"
                onClick={() => onSamples(samples.filter((other) => other !== sample))}
              />
            </li>
          ))}
        </ul>
        {adding && (
          <div className="mt-1.5 flex pr-1.5 pb-1">
            <LineForm
              autoFocus
              aria-label="Sample request"
              placeholder="A request, then Enter"
              maxLength={500}
              onSubmit={add}
              onCancel={() => setAdding(false)}
            />
          </div>
        )}
        {problem && (
          <p role="alert" className="mt-1 pr-1.5 wrap-anywhere text-bad">
            {problem}
          </p>
        )}
      </div>
    </section>
  );
}

function instead(result?: Result): string | undefined {
  if (result && !result.picked) return `→ ${result.agents.join(", ") || "the lead itself"}`;
}

const marks = {
  Asking: <Spinner />,
  "Not checked": <CircleDashed className="text-muted" />,
  Picked: <Check className="text-good" />,
  "Not picked": <X className="text-bad" />,
};

function Mark({ result, busy }: { result?: Result; busy: boolean }) {
  const outcome = result?.picked ? "Picked" : "Not picked";
  const label = busy ? "Asking" : result ? outcome : "Not checked";
  return (
    <span role="img" aria-label={label} className="mt-0.75">
      {marks[label]}
    </span>
  );
}
