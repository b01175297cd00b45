import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** One quiet line that opens to more. The content is not drawn until then. */
export function Fold({ label, children }: { label: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="min-w-0 text-sm text-muted">
      <button
        type="button"
        aria-expanded={open}
        data-fold={open ? "open" : "closed"}
        onClick={() => setOpen(!open)}
        className="flex min-h-6 max-w-full items-center gap-2 rounded-sm text-left hover:text-ink"
      >
        <ChevronRight className={open ? "rotate-90" : undefined} />
        <span className="truncate">{label}</span>
      </button>
      {open && (
        <div className="[unicode-bidi:plaintext] mt-1 ml-1.5 border-l pl-3.5 wrap-anywhere whitespace-pre-wrap">
          {children}
        </div>
      )}
    </div>
  );
}
