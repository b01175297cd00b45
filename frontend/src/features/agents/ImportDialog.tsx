import { Check, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { api, call, type Imported, messageOf } from "@/api";
import { Button, Dialog, Field, Input, useAction } from "@/ui";
import { PlaceSelect } from "./controls";
import type { Place } from "./edits";
import { fileName } from "./entries";

export function importAgents(workspace: string, path: string, to: Place) {
  return call(api.POST("/api/agents/import", { body: { workspace, path, to } }));
}

export function ImportDialog({ workspace, onClose }: { workspace: string; onClose: () => void }) {
  const [path, setPath] = useState("");
  const [place, setPlace] = useState<Place>(workspace ? "project" : "home");
  const [report, setReport] = useState<Imported[]>();
  const [error, setError] = useState<string>();
  const [submit, busy] = useAction(() =>
    importAgents(workspace, path.trim(), place).then(setReport, (error: unknown) => setError(messageOf(error))),
  );
  const footer = (
    <>
      <Button onClick={onClose}>{report ? "Done" : "Cancel"}</Button>
      {!report && (
        <Button variant="primary" busy={busy} disabled={!path.trim()} onClick={submit}>
          Import
        </Button>
      )}
    </>
  );
  return (
    <Dialog title="Import agents" onClose={onClose} footer={footer}>
      {report ? (
        <ImportReport report={report} />
      ) : (
        <div className="flex flex-col gap-3">
          <Field
            label="File or folder"
            error={error}
            hint="Agents of Claude Code, OpenCode or Copilot. The originals stay as they are."
          >
            <Input
              className="font-mono text-xs"
              placeholder=".github/agents"
              value={path}
              onChange={(event) => {
                setPath(event.target.value);
                setError(undefined);
              }}
              onKeyDown={(event) => event.key === "Enter" && path.trim() && !busy && submit()}
            />
          </Field>
          <Field label="Save in">
            <PlaceSelect workspace={workspace} value={place} onChange={setPlace} />
          </Field>
        </div>
      )}
    </Dialog>
  );
}

/** What became of each file, and of the tools that it named. */
export function ImportReport({ report }: { report: Imported[] }) {
  return (
    <ul className="flex flex-col gap-2.5">
      {report.map(({ from, name, tools, notes, problem }) => (
        <li key={from + name} className="flex gap-2 wrap-anywhere">
          {problem ? <TriangleAlert className="mt-0.75 text-bad" /> : <Check className="mt-0.75 text-good" />}
          <div className="min-w-0">
            <div className="font-medium">{name || fileName(from)}</div>
            <div className="text-xs whitespace-pre-line text-muted">
              {problem ? `Not imported. ${problem}` : [`Tools: ${tools.join(", ") || "none"}.`, ...notes].join("\n")}
            </div>
          </div>
        </li>
      ))}
      {report.length === 0 && <li className="text-muted">There are no agent files there.</li>}
    </ul>
  );
}
