import { ShieldOff } from "lucide-react";
import { api, call, useListing } from "@/api";
import { Fold } from "@/transcript/Fold";

export function SandboxNotice() {
  const sandbox = useListing(() => call(api.GET("/api/engine")), { topics: ["settings"] }).data?.sandbox;
  if (!sandbox || sandbox.available) return null;
  return (
    <div className="flex items-start gap-1 text-accent">
      <ShieldOff className="mt-1.25" />
      <Fold label="No sandbox works on this computer, so every command asks first.">{sandbox.reason}</Fold>
    </div>
  );
}
