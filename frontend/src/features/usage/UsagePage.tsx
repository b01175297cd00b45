import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { api, call, type Spending, useListing } from "@/api";
import { useNavigation } from "@/shell/navigation";
import { formatDuration } from "@/transcript/format";
import { EmptyState, ErrorState, LoadingState, Page, Select } from "@/ui";
import { Audit } from "./Audit";

const everything = "all chats";
const chatsOffered = 100;

/** Tokens, time and cost, for all chats or for one with its audit trail. */
export function UsagePage() {
  const [chosen, choose] = useState(useNavigation.getState().chatId ?? everything);
  const chats = useListing(() => call(api.GET("/api/chats"))).data ?? [];
  const chat = chosen === everything ? undefined : chosen;
  const { data, error, reload } = useListing(() => call(api.GET("/api/usage", { params: { query: { chat } } })), {
    topics: chat ? ["chats"] : [],
    key: chosen,
  });
  const options = [
    { value: everything, label: "All chats" },
    ...chats
      .filter(({ id }, index) => index < chatsOffered || id === chat)
      .map(({ id, title }) => ({ value: id, label: title || "New chat" })),
  ];
  return (
    <Page
      title="Usage"
      actions={<Select aria-label="Chat" className="w-72!" value={chosen} options={options} onChange={choose} />}
    >
      {!data && !error && <LoadingState label="Adding it up…" />}
      {!data && error && <ErrorState title="The usage did not load" message={error} onRetry={reload} />}
      {data?.total.requests === 0 && (
        <EmptyState icon={ChartColumn} title="No model has been asked yet">
          Tokens and time appear here by agent, model and run. Pick a chat to see its every tool call and decision.
        </EmptyState>
      )}
      {data && data.total.requests > 0 && (
        <>
          <Table
            title="Model"
            priced={Boolean(data.total.cost)}
            rows={data.models.length > 1 ? [...data.models, { ...data.total, name: "All" }] : data.models}
          />
          <Table title="Agent" priced={Boolean(data.total.cost)} rows={data.agents} />
          <Table
            title="Run"
            priced={Boolean(data.total.cost)}
            rows={data.runs.map((run) => ({ ...run, name: `${run.name} · ${run.title}` }))}
          />
        </>
      )}
      {chat && <Audit chat={chat} />}
    </Page>
  );
}

function Table({ title, rows, priced }: { title: string; rows: Spending[]; priced: boolean }) {
  return (
    <div className="overflow-hidden rounded-lg border bg-card">
      <table
        aria-label={`By ${title.toLowerCase()}`}
        className="w-full table-fixed text-right tabular-nums [&_td,&_th]:px-3 [&_td,&_th]:py-1.5"
      >
        <thead className="text-xs text-muted [&_th]:font-medium">
          <tr>
            <th className="w-2/5 text-left">{title}</th>
            <th>Requests</th>
            <th>Read</th>
            <th>Written</th>
            <th>Time</th>
            {priced && <th>Cost</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, requests, prompt_tokens, output_tokens, seconds, cost }) => (
            <tr key={`${name}${seconds}`} className="border-t">
              <td title={name} className="truncate text-left">
                {name}
              </td>
              <td>{requests.toLocaleString()}</td>
              <td>{prompt_tokens.toLocaleString()}</td>
              <td>{output_tokens.toLocaleString()}</td>
              <td className="whitespace-nowrap">{formatDuration(seconds * 1000)}</td>
              {priced && <td>{cost?.toLocaleString(undefined, { maximumSignificantDigits: 3 }) ?? "–"}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
