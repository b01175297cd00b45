import { useEffect, useState } from "react";
import { api, call, type Settings, type SettingsChange, useListing } from "@/api";
import { useReloadOnFocus } from "./files";

export type SettingsProps = { settings: Settings; save: (change: SettingsChange) => Promise<void> };

const confirmationMs = 2000;

/** The settings, kept current. What a save returns is shown at once, so that a control never flicks back. */
export function useSettings() {
  const { data, error, reload } = useListing(() => call(api.GET("/api/settings")), { topics: ["settings"] });
  const [saved, setSaved] = useState<{ settings: Settings; replaces?: Settings }>();
  const [justSaved, setJustSaved] = useState(false);
  useReloadOnFocus(reload);
  useEffect(() => {
    setJustSaved(saved !== undefined);
    const timer = setTimeout(() => setJustSaved(false), confirmationMs);
    return () => clearTimeout(timer);
  }, [saved]);

  async function save(body: SettingsChange) {
    setSaved({ settings: await call(api.PATCH("/api/settings", { body })), replaces: data });
  }

  return { settings: saved && saved.replaces === data ? saved.settings : data, error, reload, save, justSaved };
}
