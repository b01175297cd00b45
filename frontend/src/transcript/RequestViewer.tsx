import { Braces } from "lucide-react";
import { useState } from "react";
import { api, call, useListing } from "@/api";
import { Button, CopyButton, Dialog, ErrorState, IconButton, LoadingState, Scrollable } from "@/ui";
import { Highlighted } from "./CodeBlock";
import { requestParts } from "./requestParts";

type Step = { chat: string; run: string; step: number };

/** Sits in the margin of a step's first row, and opens what that step sent to the model. */
export function RequestButton(step: Step) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton
        icon={Braces}
        label="Show the exact request"
        onClick={() => setOpen(true)}
        className="absolute top-0 left-full ml-1.5 opacity-0 group-hover/row:opacity-100 focus-visible:opacity-100"
      />
      {open && (
        <Dialog large title="Exact request" onClose={() => setOpen(false)}>
          <Requests {...step} />
        </Dialog>
      )}
    </>
  );
}

function Requests(path: Step) {
  const { data, error, reload } = useListing(() =>
    call(api.GET("/api/chats/{chat}/runs/{run}/requests/{step}", { params: { path } })),
  );
  const [shown, setShown] = useState(0);
  const [raw, setRaw] = useState(false);
  if (error) return <ErrorState title="The request cannot be shown" message={error} onRetry={reload} />;
  if (!data) return <LoadingState label="Loading the request…" />;
  const body = data[shown];
  if (!body) return <p className="m-auto text-muted">This step sent nothing to the model.</p>;

  const tab = (label: string, pressed: boolean, select: () => void) => (
    <Button key={label} size="sm" aria-pressed={pressed} onClick={select} className="aria-pressed:bg-fill">
      {label}
    </Button>
  );
  return (
    <>
      <div className="flex items-center gap-1.5 border-b px-4 py-2">
        {tab("Messages", !raw, () => setRaw(false))}
        {tab("Raw body", raw, () => setRaw(true))}
        <span className="flex-1" />
        {data.length > 1 && data.map((_, n) => tab(`Request ${n + 1}`, n === shown, () => setShown(n)))}
        <CopyButton label="Copy the raw body" text={body} />
      </div>
      <Scrollable className="min-h-0 flex-1 divide-y text-xs">
        {raw ? (
          <pre className="p-4 wrap-anywhere whitespace-pre-wrap">
            <Highlighted code={body} language="json" />
          </pre>
        ) : (
          requestParts(body).map(({ title, text }, position) => (
            <div key={position} className="flex gap-4 px-4 py-3">
              <h3 className="w-24 shrink-0 font-medium wrap-anywhere text-muted">{title}</h3>
              <pre className="min-w-0 wrap-anywhere whitespace-pre-wrap">{text}</pre>
            </div>
          ))
        )}
      </Scrollable>
    </>
  );
}
