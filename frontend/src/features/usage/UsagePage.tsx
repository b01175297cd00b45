import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { api, call, useListing } from "@/api";
import { useNavigation } from "@/shell/navigation";
import { EmptyState, ErrorState, LoadingState, Page, Select } from "@/ui";
import { Audit } from "./Audit";
import { Table, Totals } from "./Spending";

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
  if (chat && !chats.some(({ id }) => id === chat)) options.push({ value: chat, label: "This chat" });
  const priced = Boolean(data?.total.cost);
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
          <Totals total={data.total} />
          <Table by="model" priced={priced} rows={data.models} />
          <Table by="agent" priced={priced} rows={data.agents} />
          <Table by="run" priced={priced} rows={data.runs} />
        </>
      )}
      {chat && <Audit chat={chat} />}
    </Page>
  );
}
