import { ShieldAlert, ShieldCheck } from "lucide-react";
import { api, call, type Grant, useListing } from "@/api";
import { Button, useAction } from "@/ui";
import { Group } from "@/ui/Section";

export function SandboxState() {
  const { data, error } = useListing(() => call(api.GET("/api/engine")));
  const sandbox = data?.sandbox;
  return (
    <div className="flex items-center gap-6">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <div className="font-medium">Sandbox</div>
        <p className="text-xs wrap-anywhere text-muted">
          {!sandbox && (error ?? "Checking…")}
          {sandbox?.available &&
            "Commands see the project but not your other files, and have no network unless you allow it."}
          {sandbox && !sandbox.available && `Every command asks first. ${sandbox.reason ?? ""}`}
        </p>
      </div>
      {sandbox && (
        <div className={`flex items-center gap-1.5 font-medium ${sandbox.available ? "text-good" : "text-accent"}`}>
          {sandbox.available ? <ShieldCheck /> : <ShieldAlert />}
          {sandbox.available ? "On" : "Not available"}
        </div>
      )}
    </div>
  );
}

export function StandingApprovals() {
  const { data: grants, error } = useListing(() => call(api.GET("/api/grants")), { topics: ["grants"] });
  return (
    <Group title="Standing approvals">
      {error && (
        <p role="alert" className="text-bad">
          {error}
        </p>
      )}
      {!grants && !error && <p className="text-muted">Loading…</p>}
      {grants?.length === 0 && (
        <p className="text-muted">None. What you allow for a whole chat or project is listed here.</p>
      )}
      {grants?.map((grant) => (
        <Approval key={grant.id} grant={grant} />
      ))}
    </Group>
  );
}

function Approval({ grant }: { grant: Grant }) {
  const [revoke, busy] = useAction(() =>
    call(api.DELETE("/api/grants/{grant}", { params: { path: { grant: grant.id } } })),
  );
  return (
    <div className="flex items-center gap-6">
      <div className="flex min-w-0 flex-1 flex-col gap-1 wrap-anywhere">
        <div>
          <span className="font-medium">Allow {grant.label}</span>{" "}
          {grant.target && <code className="inline-code">{grant.target}</code>}
        </div>
        <p className="text-xs text-muted">
          In the {grant.scope} {grant.where}
          {grant.target?.endsWith("…") && ", with any arguments that name no other server or program"}
        </p>
      </div>
      <Button size="sm" variant="danger" busy={busy} onClick={revoke}>
        Revoke
      </Button>
    </div>
  );
}
