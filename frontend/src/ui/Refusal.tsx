import { Callout } from "./States";

/** Why a dialog's form was refused. It stays in sight however far the form is scrolled. */
export function Refusal({ reason }: { reason?: string }) {
  if (!reason) return null;
  return (
    <div className="sticky top-0 z-10 col-span-full rounded-lg bg-canvas">
      <Callout>{reason}</Callout>
    </div>
  );
}
