import { useState } from "react";
import { api, call } from "@/api";
import { startChat } from "@/shell/navigation";
import { Button, Dialog, Textarea, useAction, useShortcut } from "@/ui";

export function AddMemory({ workspace, onClose }: { workspace: string; onClose: () => void }) {
  const [text, setText] = useState("");
  const [save, busy] = useAction(() =>
    call(api.POST("/api/memories", { params: { query: { workspace } }, body: { text } })).then(onClose),
  );
  const savable = text.trim() !== "" && !busy;
  useShortcut("Mod+Enter", savable ? save : undefined);
  return (
    <Dialog
      title="Remember a fact"
      onClose={onClose}
      footer={
        <>
          <Button variant="ghost" className="mr-auto" onClick={() => startChat("Index ")}>
            Index a file, folder or URL…
          </Button>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={busy} disabled={!savable} onClick={save}>
            Remember
          </Button>
        </>
      }
    >
      <Textarea
        aria-label="Fact"
        rows={4}
        placeholder="Releases are cut on Fridays, from the main branch."
        className="resize-none"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
    </Dialog>
  );
}
