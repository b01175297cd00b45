import { useState } from "react";
import { toastError } from "./toast";

/** Wraps something the user sets off: tells whether it is under way, and shows its failure as a toast. */
export function useAction<Args extends unknown[]>(action: (...args: Args) => Promise<unknown>) {
  const [busy, setBusy] = useState(false);
  async function run(...args: Args) {
    setBusy(true);
    await action(...args).catch(toastError);
    setBusy(false);
  }
  return [run, busy] as const;
}
