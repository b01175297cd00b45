import type { Attachment } from "./drafts";

const maxBytes = 4 << 20;

/** Reads a file that the user chose, or says why it cannot be attached. */
export async function readAttachment(file: File): Promise<Attachment> {
  if (file.size > maxBytes) {
    throw new Error(
      `${file.name} is larger than ${maxBytes >> 20} MiB. Put it in the workspace and mention it with @.`,
    );
  }
  // Unlike File.text, a FileReader honours a byte-order mark.
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Choose a text file.`));
    reader.readAsText(file);
  });
  if (text.includes("\0")) throw new Error(`${file.name} is not a text file. Only text can be attached.`);
  return { name: file.name, text };
}

/** The one text that a message carries for all its files. */
export function joinAttachments(attachments: Attachment[]): string | undefined {
  return attachments.map(({ name, text }) => `File: ${name}\n${text}`).join("\n\n") || undefined;
}
