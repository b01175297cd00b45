import { useState } from "react";
import { Dialog } from "@/ui";

/** An attached image, which opens at full size. `url` is a data URL. */
export function Thumbnail({ name, url }: { name: string; url: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" title={name} onClick={() => setOpen(true)} className="block shrink-0 rounded-md">
        <img src={url} alt={name} className="size-16 rounded-md border bg-canvas object-cover" />
      </button>
      {open && (
        <Dialog large title={name} onClose={() => setOpen(false)}>
          <img src={url} alt={name} className="min-h-0 flex-1 object-scale-down p-4" />
        </Dialog>
      )}
    </>
  );
}
