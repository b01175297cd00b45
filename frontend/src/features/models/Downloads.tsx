import { RotateCw, X } from "lucide-react";
import { api, call, type Download } from "@/api";
import { Button, IconButton, Meter, Spinner, useAction } from "@/ui";
import { Row, Rows } from "@/ui/Section";
import { formatBytes } from "./format";
import { addModel } from "./useModels";

/** Those that run, failed or left a note. A model that simply arrived speaks for itself. */
export function noteworthy(downloads: Download[]): Download[] {
  return downloads.filter(({ state, message }) => state !== "done" || message);
}

export function Downloads({ downloads }: { downloads: Download[] }) {
  if (downloads.length === 0) return null;
  return (
    <Rows>
      {downloads.map((download) => (
        <DownloadRow key={download.id} download={download} />
      ))}
    </Rows>
  );
}

function DownloadRow({ download }: { download: Download }) {
  const { id, source, model, state, message } = download;
  const [drop, dropping] = useAction(() => call(api.DELETE("/api/downloads/{id}", { params: { path: { id } } })));
  const [retry, retrying] = useAction(() => addModel(source));

  if (state === "running") {
    return (
      <Row
        name={model || source}
        actions={
          <Button size="sm" busy={dropping} onClick={drop}>
            Cancel
          </Button>
        }
      >
        <Progress download={download} />
      </Row>
    );
  }
  const failed = state === "failed";
  return (
    <Row
      name={failed ? source : model || source}
      actions={
        <>
          {failed && (
            <Button size="sm" icon={RotateCw} busy={retrying} onClick={retry}>
              Try again
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={drop} />
        </>
      }
    >
      <span role={failed ? "alert" : "status"} className={failed ? "text-bad" : undefined}>
        {message?.replaceAll("`", "")}
      </span>
    </Row>
  );
}

function Progress({ download: { step, completed, total } }: { download: Download }) {
  return (
    <div className="flex flex-col gap-1.5 pb-1">
      <div className="flex items-center gap-1.5 tabular-nums">
        {total === 0 && <Spinner />}
        <span className="flex-1">{step}</span>
        {total > 0 && `${formatBytes(completed)} of ${formatBytes(total)}`}
      </div>
      <Meter label={step} value={completed} max={total} tone="accent" />
    </div>
  );
}
