import { ClipboardList, FileText, Globe, type LucideIcon, StickyNote, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, call, type Memory, useListing } from "@/api";
import { joinFacts } from "@/transcript/format";
import { Markdown } from "@/transcript/Markdown";
import { Confirm, CopyButton, Dialog, ErrorState, IconButton, LoadingState, Scrollable } from "@/ui";
import { Marked } from "@/ui/Marked";
import { dayLabel } from "../chat/days";

const kinds: Record<Memory["kind"], { label: string; icon: LucideIcon }> = {
  fact: { label: "Fact", icon: StickyNote },
  file: { label: "File", icon: FileText },
  page: { label: "Web page", icon: Globe },
  report: { label: "Job report", icon: ClipboardList },
};

/** The page draws no more of a long text than this many characters. */
const longestShown = 100_000;

type Props = { workspace: string; memory: Memory };

function paramsOf({ workspace, memory }: Props) {
  return { path: { memory: memory.id }, query: { workspace } };
}

function describe({ kind, source, title, added_at, bytes }: Memory): string {
  return joinFacts(
    kinds[kind].label,
    dayLabel(new Date(added_at), new Date()),
    bytes >= 1000 && `${Math.round(bytes / 1000).toLocaleString()} KB`,
    source !== title && source,
  );
}

export function MemoryRow({ query, ...props }: Props & { query: string }) {
  const { memory } = props;
  const [task, setTask] = useState<"read" | "delete">();
  const done = () => setTask(undefined);
  const erase = () => call(api.DELETE("/api/memories/{memory}", { params: paramsOf(props) }));
  const Icon = kinds[memory.kind].icon;
  return (
    <li className="flex items-start gap-1 p-1">
      <button
        type="button"
        onClick={() => setTask("read")}
        className="flex min-w-0 flex-1 gap-2.5 rounded-md px-2.5 py-1.5 text-left hover:bg-fill/60"
      >
        <Icon className="mt-0.75 text-muted" />
        <span className="flex min-w-0 flex-col gap-0.5">
          <span dir="auto" className="truncate">
            <Marked text={memory.title} query={query} />
          </span>
          {memory.text && memory.text !== memory.title && (
            <span dir="auto" className="line-clamp-2 wrap-anywhere text-muted">
              <Marked text={memory.text} query={query} />
            </span>
          )}
          <span className="truncate text-xs text-muted">{describe(memory)}</span>
        </span>
      </button>
      <IconButton icon={Trash2} label="Delete this memory" className="m-1" onClick={() => setTask("delete")} />
      {task === "read" && <Reader {...props} onClose={done} />}
      {task === "delete" && (
        <Confirm title="Delete this memory?" action="Delete" onConfirm={erase} onClose={done}>
          “<bdi>{memory.title}</bdi>” is erased from the memory for good. A chat that quotes it keeps its own copy.
        </Confirm>
      )}
    </li>
  );
}

function Reader({ onClose, ...props }: Props & { onClose: () => void }) {
  const { memory } = props;
  const { data, error, reload } = useListing(() =>
    call(api.GET("/api/memories/{memory}", { params: paramsOf(props) })),
  );
  const text = data?.text ?? "";
  const shown = text.slice(0, longestShown);
  const isLong = memory.bytes > 1000;
  return (
    <Dialog
      large={isLong}
      title={memory.kind === "fact" ? kinds.fact.label : memory.title}
      onClose={onClose}
      footer={
        <>
          <span className="mr-auto truncate text-xs text-muted">{describe(memory)}</span>
          {data && <CopyButton label="Copy the text" text={text} />}
        </>
      }
    >
      {error && <ErrorState title="The memory did not load" message={error} onRetry={reload} />}
      {!data && !error && <LoadingState label="Reading the memory…" />}
      {data && (
        <Scrollable className={isLong ? "flex-1 p-4" : undefined}>
          {memory.kind === "report" || memory.kind === "page" ? (
            <Markdown text={shown} streaming={false} />
          ) : (
            <pre
              dir="auto"
              className={`wrap-anywhere whitespace-pre-wrap ${memory.kind === "fact" ? "font-sans" : "text-xs"}`}
            >
              {shown}
            </pre>
          )}
          {shown !== text && <p className="mt-3 text-muted">The rest is not shown here. It is searched and copied.</p>}
        </Scrollable>
      )}
    </Dialog>
  );
}
