import { DownloadIcon } from "lucide-react";
import type { Download, ModelOverview, ModelSuggestion } from "@/api";
import { Badge, Button, useAction } from "@/ui";
import { Row, Rows, Section } from "@/ui/Section";
import { formatBytes, formatMemory } from "./format";
import { addModel } from "./useModels";

export function Suggestions({ overview: { suggestions, downloads, host } }: { overview: ModelOverview }) {
  if (suggestions.length === 0) return null;
  const underWay = (name: string) => downloads.find(({ source, state }) => source === name && state === "running");
  return (
    <Section title={host.remote ? "Suggested" : "Suggested for this machine"} aside={formatMemory(host)}>
      <Rows>
        {suggestions.map((suggestion) => (
          <SuggestionRow key={suggestion.name} suggestion={suggestion} underWay={underWay(suggestion.name)} />
        ))}
      </Rows>
    </Section>
  );
}

function SuggestionRow({ suggestion, underWay }: { suggestion: ModelSuggestion; underWay?: Download }) {
  const { name, size, summary, recommended, slow } = suggestion;
  const [add, adding] = useAction(() => addModel(name));
  return (
    <Row
      name={name}
      badges={
        <>
          {recommended && <Badge tone="accent">Recommended</Badge>}
          {slow && <Badge>Slow here</Badge>}
        </>
      }
      actions={
        <>
          <span className="text-xs text-muted tabular-nums">{formatBytes(size)}</span>
          <Button
            size="sm"
            icon={DownloadIcon}
            className="w-23"
            busy={adding || !!underWay}
            aria-label={`Download ${name}`}
            onClick={add}
          >
            {underWay ? `${Math.floor((100 * underWay.completed) / (underWay.total || 1))}%` : "Download"}
          </Button>
        </>
      }
    >
      {summary}
    </Row>
  );
}
