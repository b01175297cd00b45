import clsx from "clsx";
import { ChartNoAxesGantt, ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useState } from "react";
import { api, call, type Span, type Track, useListing } from "@/api";
import { joinFacts } from "@/transcript/format";
import { AgentDot, EmptyState, ErrorState, IconButton, LoadingState } from "@/ui";
import { showPane } from "../activity/panel";
import { formatSeconds, kinds, totals } from "./spans";

const redrawMs = 500;

/** Where the time of a message went: one track for each run, on one clock. It follows the latest unless turned back. */
export function TimelineTab({ chatId }: { chatId: string }) {
  const [picked, setPicked] = useState<{ chatId: string; turn: number }>();
  const turn = picked?.chatId === chatId ? picked.turn : 0;
  const { data, error, reload } = useListing(
    () => call(api.GET("/api/chats/{chat}/timeline", { params: { path: { chat: chatId }, query: { turn } } })),
    { topics: ["chats"], key: chatId, query: String(turn) },
  );
  useEffect(() => {
    if (!data?.working) return;
    const timer = setTimeout(reload, redrawMs);
    return () => clearTimeout(timer);
  }, [data, reload]);

  if (error) {
    const retry = () => (turn ? setPicked(undefined) : reload());
    return <ErrorState title="The timeline did not load" message={error} onRetry={retry} />;
  }
  if (!data) return <LoadingState label="Drawing the timeline…" />;
  if (data.turns === 0) return <NoTimeline />;
  const go = (to: number) => setPicked(to === data.turns ? undefined : { chatId, turn: to });
  return (
    <section aria-label="Timeline" className="flex shrink-0 flex-col gap-2.5">
      <div className="flex items-center gap-1">
        <h3 dir="auto" title={data.message} className="mr-auto truncate pl-1 font-medium">
          {data.message}
        </h3>
        {data.turns > 1 && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Earlier message"
              disabled={data.turn === 1}
              onClick={() => go(data.turn - 1)}
            />
            <span className="shrink-0 text-xs text-muted tabular-nums">
              {data.turn} of {data.turns}
            </span>
            <IconButton
              icon={ChevronRight}
              label="Later message"
              disabled={data.turn === data.turns}
              onClick={() => go(data.turn + 1)}
            />
          </>
        )}
      </div>
      <div className="divide-y rounded-lg border bg-card *:px-3">
        <div className="flex justify-between py-1.5 text-xs text-muted tabular-nums">
          <span>0</span>
          <span>{formatSeconds(data.seconds / 2)}</span>
          <span>{formatSeconds(data.seconds)}</span>
        </div>
        {data.tracks.map((track) => (
          <TrackRow key={track.run} track={track} seconds={data.seconds} isLead={track.run === chatId} />
        ))}
      </div>
    </section>
  );
}

export function NoTimeline() {
  return (
    <EmptyState icon={ChartNoAxesGantt} title="Nothing has run yet">
      Send a message, and see here where its time goes.
    </EmptyState>
  );
}

function TrackRow({ track, seconds, isLead }: { track: Track; seconds: number; isLead: boolean }) {
  const share = (part: number) => `${(100 * part) / seconds}%`;
  return (
    <article aria-label={`${track.agent} track`} className="flex flex-col gap-1.5 py-2">
      <div className="flex items-center gap-2">
        <AgentDot color={track.color} />
        {isLead ? (
          <span className="font-semibold">Drover</span>
        ) : (
          <button
            type="button"
            title={track.title}
            onClick={() => showPane(track.run)}
            className="truncate font-semibold hover:underline"
          >
            {track.agent}
          </button>
        )}
        <span className="ml-auto max-w-1/2 truncate text-xs text-muted">{track.model}</span>
      </div>
      <div aria-hidden className="relative flex h-3.5 items-center overflow-hidden rounded-xs bg-fill/50">
        {track.spans.map((span) => (
          <span
            key={span.from}
            title={joinFacts(kinds[span.kind].label, span.label, formatSeconds(span.to - span.from))}
            className={clsx("absolute min-w-px", kinds[span.kind].style)}
            style={{ left: share(span.from), width: share(span.to - span.from) }}
          />
        ))}
      </div>
      <Totals spans={track.spans} />
      {track.waiting && <p className="text-xs wrap-anywhere">{track.waiting}</p>}
    </article>
  );
}

/** A track in words, which is also its legend. */
function Totals({ spans }: { spans: Span[] }) {
  return (
    <ul className="flex flex-wrap gap-x-3 text-xs text-muted tabular-nums empty:hidden">
      {totals(spans).map(({ kind, seconds }) => (
        <li key={kind} className="flex items-center gap-1">
          <span aria-hidden className={clsx("max-h-2 w-2", kinds[kind].style)} />
          {kinds[kind].label} {formatSeconds(seconds)}
        </li>
      ))}
    </ul>
  );
}
