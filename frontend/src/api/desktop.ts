/** What the desktop window binds. A browser has none of it. */
type Bridge = {
  Request(id: string, method: string, path: string, body: string): Promise<{ status: number; body: string }>;
  Cancel(id: string): Promise<void>;
  /** Resolves to an empty path if the user cancels. */
  PickFolder(): Promise<string>;
  OpenURL(url: string): Promise<void>;
  SaveText(name: string, text: string): Promise<void>;
  CopyText(text: string): Promise<void>;
};

declare global {
  var go: { desktop: { Bridge: Bridge } } | undefined;
}

export const bridge = globalThis.go?.desktop.Bridge;

export function copyText(text: string): Promise<void> {
  return bridge ? bridge.CopyText(text) : navigator.clipboard.writeText(text);
}

/** Saves a text as a file: through the system's dialog in the window, and as a download in a browser. */
export async function saveText(name: string, text: string): Promise<void> {
  if (bridge) return bridge.SaveText(name, text);
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

export function isWebLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}

/** Opens a web or mail link in the system's browser. The window itself never navigates. */
export async function openLink(url: string): Promise<void> {
  if (!isWebLink(url)) throw new Error("Drover opens only web and mail links.");
  if (bridge) await bridge.OpenURL(url);
  else window.open(url, "_blank", "noopener,noreferrer");
}
