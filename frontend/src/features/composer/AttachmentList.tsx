import { X } from "lucide-react";
import { IconButton } from "@/ui";
import { Thumbnail } from "../chat/Thumbnail";
import type { Draft } from "./drafts";

type AttachmentListProps = { draft: Draft; onChange: (change: Partial<Draft>) => void };

export function AttachmentList({ draft: { attachments, images }, onChange }: AttachmentListProps) {
  if (attachments.length + images.length === 0) return null;
  return (
    <ul aria-label="Attachments" className="flex max-h-28 flex-wrap items-end gap-1.5 overflow-y-auto px-3 pt-2.5">
      {images.map(({ name, url }, position) => (
        <li key={`image ${position}`} className="relative">
          <Thumbnail name={name} url={url} />
          <IconButton
            icon={X}
            label={`Remove ${name}`}
            onClick={() => onChange({ images: images.toSpliced(position, 1) })}
            className="absolute top-0 right-0 border bg-canvas"
          />
        </li>
      ))}
      {attachments.map(({ name }, position) => (
        <li key={position} className="flex max-w-60 items-center rounded-md bg-fill pl-2 text-xs">
          <span className="truncate">{name}</span>
          <IconButton
            icon={X}
            label={`Remove ${name}`}
            onClick={() => onChange({ attachments: attachments.toSpliced(position, 1) })}
          />
        </li>
      ))}
    </ul>
  );
}
