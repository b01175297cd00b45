import { TriangleAlert } from "lucide-react";
import { api, call, useListing } from "@/api";
import { Button, toastError } from "@/ui";

/** Says, until it is dismissed, that the store was damaged and where it is kept. */
export function DamageNotice() {
  const damages = useListing(() => call(api.GET("/api/store/damage")), { topics: ["chats"] }).data;
  const latest = damages?.findLast(({ unread }) => unread);
  if (!latest) return null;
  return (
    <div role="alert" className="flex items-start gap-2 border-b border-accent/30 bg-accent/10 px-4 py-2">
      <TriangleAlert className="mt-0.5 shrink-0 text-accent" />
      <p className="min-w-0 flex-1 select-text wrap-anywhere">{latest.message}</p>
      <Button onClick={() => call(api.DELETE("/api/store/damage")).catch(toastError)}>Dismiss</Button>
    </div>
  );
}
