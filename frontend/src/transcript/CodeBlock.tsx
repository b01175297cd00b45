import { memo } from "react";
import { painted } from "@/api/pacing";
import { CopyButton, Scrollable } from "@/ui";
import { deferred } from "@/ui/deferred";

const Coloured = deferred(
  async () => (await painted().then(() => import("./highlighter"))).Coloured,
  ({ code }) => code,
);

/** Longer code stays plain, because colouring it would stall the window. */
const highlightLimit = 100_000;

export const Highlighted = memo(function Highlighted({ code, language }: { code: string; language?: string }) {
  return <code>{language && code.length < highlightLimit ? <Coloured code={code} language={language} /> : code}</code>;
});

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  return (
    <div className="min-w-0 rounded-lg border bg-sidebar">
      <div className="flex items-center justify-between border-b py-0.5 pr-1 pl-3 text-xs text-muted">
        {language ?? "text"}
        <CopyButton label="Copy code" text={code} />
      </div>
      <Scrollable className="px-3 py-2.5 text-sm">
        <pre>
          <Highlighted code={code} language={language} />
        </pre>
      </Scrollable>
    </div>
  );
}
