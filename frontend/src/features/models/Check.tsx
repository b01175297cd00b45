import { Check, Minus, X } from "lucide-react";
import { type Ability, type Attempt, api, type CheckResult, call, type Progress, useListing } from "@/api";
import { Fold } from "@/transcript/Fold";
import { joinFacts } from "@/transcript/format";
import { Button, IconButton, Meter, Spinner, useAction } from "@/ui";

/** The checks that run or could not be finished. */
export function useChecks(): Progress[] {
  return useListing(() => call(api.GET("/api/checks")), { topics: ["models"] }).data ?? [];
}

export function isRunning(progress?: Progress): boolean {
  return !!progress && !progress.failure;
}

export function startCheck(model: string) {
  return call(api.POST("/api/checks", { body: { model } }));
}

export function CheckProgress({ progress: { model, step, percent, failure } }: { progress: Progress }) {
  const [drop, dropping] = useAction(() => call(api.DELETE("/api/checks", { params: { query: { name: model } } })));
  if (failure) {
    return (
      <div className="flex items-center justify-between gap-4">
        <p role="alert" className="text-bad">
          The check was not finished. {failure.replaceAll("`", "")}
        </p>
        <IconButton icon={X} label="Dismiss" onClick={drop} />
      </div>
    );
  }
  return (
    <div className="flex items-center gap-4">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <p role="status" className="flex items-center gap-1.5">
          <Spinner />
          {step}
        </p>
        <Meter label="Model check" value={percent} max={100} tone="accent" />
      </div>
      <Button size="sm" busy={dropping} onClick={drop} className="text-ink">
        Cancel
      </Button>
    </div>
  );
}

export function CheckFindings({ result: { verdict, abilities, reads, writes, at } }: { result: CheckResult }) {
  const summary = joinFacts(
    `Checked ${new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" })}`,
    reads > 0 && writes > 0 && `reads ${formatRate(reads)} and writes ${formatRate(writes)} tokens a second`,
  );
  return (
    <>
      <p className="text-ink">{verdict}</p>
      <Fold label={<span className="text-xs">{summary}</span>}>
        <table className="text-left text-xs">
          <thead>
            <tr className="*:pr-6 *:pb-0.5 *:font-medium">
              <th>Can it</th>
              <th>By itself</th>
              <th>Guided</th>
            </tr>
          </thead>
          <tbody>
            {abilities.map((ability) => (
              <AbilityRow key={ability.name} ability={ability} />
            ))}
          </tbody>
        </table>
      </Fold>
    </>
  );
}

function formatRate(tokens: number): string {
  return tokens.toLocaleString(undefined, { maximumFractionDigits: tokens < 10 ? 1 : 0 });
}

function AbilityRow({ ability: { name, native, guided } }: { ability: Ability }) {
  return (
    <tr className="align-top *:py-0.5 *:pr-6">
      <th scope="row" className="font-normal whitespace-nowrap text-ink">
        {name}
      </th>
      <AttemptCell attempt={native} />
      <AttemptCell attempt={guided} />
    </tr>
  );
}

const outcomes = {
  passed: { icon: Check, label: "Yes", style: "text-good" },
  failed: { icon: X, label: "No", style: "text-bad" },
  untried: { icon: Minus, label: "Not tried", style: "text-muted" },
};

function AttemptCell({ attempt: { outcome, miss } }: { attempt: Attempt }) {
  const { icon: Icon, label, style } = outcomes[outcome];
  return (
    <td>
      <span className={`flex items-center gap-1 whitespace-nowrap ${style}`}>
        <Icon />
        {label}
      </span>
      {miss}
    </td>
  );
}
