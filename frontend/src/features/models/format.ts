import type { ModelHost } from "@/api";

/** Sizes of files, in the decimal units that Ollama and Hugging Face show. */
export function formatBytes(bytes: number): string {
  return bytes < 999.5e6 ? `${Math.round(bytes / 1e6)} MB` : `${shortened(bytes / 1e9)} GB`;
}

export function formatParameters(count: number): string {
  return count < 999.5e6 ? `${Math.round(count / 1e6)}M` : `${shortened(count / 1e9)}B`;
}

/** The memory that suggestions go by, in the binary units that it is sold in. Empty if it is unknown. */
export function formatMemory({ gpu_memory, system_memory }: ModelHost): string {
  const gigabytes = (bytes: number) => Math.round(bytes / 2 ** 30);
  if (gpu_memory) return `${gigabytes(gpu_memory)} GB of GPU memory`;
  return system_memory ? `${gigabytes(system_memory)} GB of memory, no GPU found` : "";
}

function shortened(value: number): number {
  return value < 10 ? Number(value.toFixed(1)) : Math.round(value);
}
