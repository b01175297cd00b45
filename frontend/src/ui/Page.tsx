import type { ReactNode } from "react";

/** The bar at the top of a column. Its children sit at the right. */
export function PageHeader({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <header className="flex h-[46px] shrink-0 items-center gap-2 border-b px-4">
      <h1 dir="auto" className="min-w-0 flex-1 truncate text-left font-semibold">
        {title}
      </h1>
      {children}
    </header>
  );
}

/** A header over one centred column that scrolls. */
export function Page({ title, actions, children }: { title: ReactNode; actions?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex h-full min-w-0 flex-1 flex-col">
      <PageHeader title={title}>{actions}</PageHeader>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex min-h-full max-w-3xl flex-col gap-6 p-6">{children}</div>
      </div>
    </div>
  );
}
