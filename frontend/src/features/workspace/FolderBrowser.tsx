import { CornerLeftUp, Folder } from "lucide-react";
import { useState } from "react";
import { api, call, useListing } from "@/api";
import { Button, Callout, Dialog, Input, LoadingState, useAction } from "@/ui";
import { enterWorkspace, folderName } from "./recents";

/** Chooses a folder on the engine's machine, where there is no native dialog to do it. */
export function FolderBrowser({ start, onClose }: { start: string; onClose: () => void }) {
  const [path, setPath] = useState(start);
  const [typed, setTyped] = useState<string>();
  const { data, error } = useListing(() => call(api.GET("/api/folders", { params: { query: { path } } })), {
    key: path,
  });
  const shown = typed ?? data?.path ?? path;
  const [open, opening] = useAction(() => enterWorkspace(shown.trim()).then(onClose));

  function go(folder: string) {
    setPath(folder);
    setTyped(undefined);
  }

  const row = (folder: string, label: string, Icon = Folder) => (
    <button key={folder} type="button" onClick={() => go(folder)} className="sidebar-row">
      <Icon className="text-muted" />
      <span dir="auto" className="truncate">
        {label}
      </span>
    </button>
  );

  return (
    <Dialog
      title="Open a folder"
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={opening} disabled={!shown.trim()} onClick={open}>
            <span className="max-w-60 truncate">Open {folderName(shown)}</span>
          </Button>
        </>
      }
    >
      <Input
        aria-label="Path"
        value={shown}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && go(shown.trim())}
        className="font-mono"
      />
      <div className="mt-2 flex h-64 flex-col overflow-y-auto">
        {error && <Callout>{error}</Callout>}
        {!error && !data && <LoadingState label="Listing the folder…" />}
        {data?.parent && row(data.parent, `Up to ${folderName(data.parent)}`, CornerLeftUp)}
        {data?.folders.map((folder) => row(folder.path, folder.name))}
        {data?.folders.length === 0 && <p className="m-auto text-muted">There are no folders in this one.</p>}
      </div>
    </Dialog>
  );
}
