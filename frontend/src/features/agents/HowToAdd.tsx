import type { Agents } from "@/api";
import { CopyButton, Dialog } from "@/ui";
import { Path } from "./AgentDetail";

const example = `---
name: api-reviewer
description: Review API changes for compatibility.
tools: read, grep, glob
---
Compare the changed routes with their callers.
Report each break with its file and line.
`;

export function HowToAdd({ listing, onClose }: { listing: Agents; onClose: () => void }) {
  const folders = [
    { label: "For this project", path: listing.project_folder },
    { label: "For all your projects", path: listing.home_folder },
  ].filter(({ path }) => path);
  return (
    <Dialog title="Add an agent" onClose={onClose}>
      <div className="flex flex-col gap-3">
        <p>
          Save a file like this as <code className="inline-code">api-reviewer.md</code> in a folder below. The
          description tells the lead when to use it.
        </p>
        <div className="flex items-start rounded-lg border bg-card py-2 pr-2 pl-3">
          <pre className="min-w-0 flex-1 font-mono text-xs/5 whitespace-pre-wrap">{example}</pre>
          <CopyButton label="Copy the example" text={example} />
        </div>
        {folders.map(({ label, path }) => (
          <div key={label}>
            <div className="text-xs text-muted">{label}</div>
            <Path path={path} />
          </div>
        ))}
      </div>
    </Dialog>
  );
}
