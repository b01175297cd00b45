import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { copyText } from "@/api/desktop";
import { IconButton } from "./Button";
import { toastError } from "./toast";

const confirmationMs = 1500;

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await copyText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), confirmationMs);
  }
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={() => copy().catch(toastError)}
    />
  );
}
