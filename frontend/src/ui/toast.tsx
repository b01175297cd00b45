import { Check, TriangleAlert, X } from "lucide-react";
import { Toast } from "radix-ui";
import { create } from "zustand";
import { messageOf } from "@/api/client";

type Note = { text: string; failure: boolean };

const useNotes = create<{ notes: Note[] }>(() => ({ notes: [] }));

function dismiss(text: string) {
  useNotes.setState(({ notes }) => ({ notes: notes.filter((note) => note.text !== text) }));
}

function show(note: Note) {
  dismiss(note.text);
  useNotes.setState(({ notes }) => ({ notes: [...notes, note] }));
}

export function toast(text: string) {
  show({ text, failure: false });
}

export function toastError(error: unknown) {
  show({ text: messageOf(error), failure: true });
}

export function Toaster() {
  const { notes } = useNotes();
  return (
    <Toast.Provider>
      {notes.map(({ text, failure }) => (
        <Toast.Root
          key={text}
          duration={failure ? 12_000 : 4_000}
          onOpenChange={() => dismiss(text)}
          className="flex items-start gap-2.5 rounded-lg border bg-card px-3 py-2.5 shadow-lg"
        >
          {failure ? <TriangleAlert className="mt-0.75 text-bad" /> : <Check className="mt-0.75 text-good" />}
          <Toast.Description className="min-w-0 flex-1 wrap-anywhere">{text}</Toast.Description>
          <Toast.Close aria-label="Dismiss" className="mt-0.75 text-muted hover:text-ink">
            <X />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="fixed top-14 right-4 z-50 flex w-88 flex-col gap-2 outline-none" />
    </Toast.Provider>
  );
}
