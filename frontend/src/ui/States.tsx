import clsx from "clsx";
import { type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Spinner } from "./Spinner";

type EmptyStateProps = { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1.5 p-8 text-center">
      <div className="mb-1.5 rounded-xl border bg-card p-2.5 text-muted">
        <Icon className="size-5" />
      </div>
      <h2 className="wrap-anywhere text-base font-semibold">{title}</h2>
      {children && <div className="wrap-anywhere text-muted">{children}</div>}
      {action && <div className="mt-2.5 flex gap-2">{action}</div>}
    </div>
  );
}

export function LoadingState({ label }: { label: string }) {
  return (
    <div role="status" className="m-auto flex animate-late items-center justify-center gap-2 p-8 text-muted">
      <Spinner />
      {label}
    </div>
  );
}

export function ErrorState({ title, message, onRetry }: { title: string; message: string; onRetry: () => void }) {
  return (
    <EmptyState icon={TriangleAlert} title={title} action={<Button onClick={onRetry}>Try again</Button>}>
      <span role="alert">{message}</span>
    </EmptyState>
  );
}

type CalloutProps = { tone?: "bad" | "accent"; icon?: LucideIcon; actions?: ReactNode; children: ReactNode };

/** A message inside a page, with what can be done about it. */
export function Callout({ tone = "bad", icon: Icon = TriangleAlert, actions, children }: CalloutProps) {
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "flex gap-2.5 rounded-lg border px-3.5 py-2.5 text-sm",
        tone === "bad" ? "border-bad/30 bg-bad/5" : "border-accent/30 bg-accent/5",
      )}
    >
      <Icon className={clsx("mt-0.75", tone === "bad" ? "text-bad" : "text-accent")} />
      <div className="min-w-0 flex-1">
        <div dir="auto" className="wrap-anywhere whitespace-pre-wrap">
          {children}
        </div>
        {actions && <div className="mt-2 flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </div>
  );
}
