import type { Settings } from "@/api";
import type { Option } from "@/ui";

export const efforts: Option<Settings["effort"]>[] = [
  { value: "off", label: "Off" },
  { value: "low", label: "Low" },
  { value: "medium", label: "Medium" },
  { value: "high", label: "High" },
];

export const guidances: Option<Settings["guidance"]>[] = [
  { value: "auto", label: "Automatic" },
  { value: "on", label: "Always" },
  { value: "off", label: "Never" },
];

export const modes: Option<Settings["mode"]>[] = [
  { value: "read-only", label: "Read only", hint: "Changes nothing" },
  { value: "ask", label: "Ask first", hint: "Asks before a change" },
  { value: "auto", label: "Auto", hint: "Edits unasked" },
];

const automaticWindow = 0;
const largestWindow = -1;
const usualWindows = [4096, 8192, 16_384, 32_768, 65_536, 131_072];

function windowLabel(tokens: number): string {
  if (tokens === automaticWindow) return "Automatic";
  return tokens === largestWindow ? "Largest that fits" : `${tokens.toLocaleString("en")} tokens`;
}

/** The usual sizes, and the current one if the file holds another. */
export function windowOptions(current: number): Option<string>[] {
  const sizes = [...usualWindows, current].filter((tokens) => tokens > 0).sort((a, b) => a - b);
  return [...new Set([automaticWindow, ...sizes, largestWindow])].map((tokens) => ({
    value: String(tokens),
    label: windowLabel(tokens),
  }));
}
