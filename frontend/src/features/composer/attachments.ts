import { bridge, type UserMessage } from "@/api";
import { type AttachedImage, type Attachment, changeDraft, type Draft, type DraftKey, draftNow } from "./drafts";

const maxTextBytes = 4 << 20;
const imageLimits = { count: 8, each: 10 << 20, together: 20 << 20 };
const imageTypes = ["image/png", "image/jpeg", "image/webp"];

function read(file: File, as: "readAsText" | "readAsDataURL"): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Choose a text file or an image.`));
    reader[as](file);
  });
}

/** Adds a file that the user chose to the end of a draft, or says why it cannot be attached. */
export async function attachFile(key: DraftKey, file: File) {
  if (imageTypes.includes(file.type)) {
    const image = await readImage(file);
    changeDraft(key, { images: withinLimits([...draftNow(key).images, image]) });
  } else {
    const attachment = await readText(file);
    changeDraft(key, { attachments: [...draftNow(key).attachments, attachment] });
  }
}

/** The files that a paste means. Any text that it means is left to the text box. */
export async function pastedFiles(event: ClipboardEvent): Promise<File[]> {
  const { files = [], types = [] } = event.clipboardData ?? {};
  // Office programs copy a picture of the text along with it.
  if (types.includes("text/plain") && (files.length === 0 || types.includes("text/html"))) return [];
  if (files.length > 0) {
    event.preventDefault();
    return [...files];
  }
  // WebKitGTK leaves images out of the event. A browser would ask for permission here, and has no need to.
  const items = bridge ? await navigator.clipboard.read() : [];
  const image = await items.find((item) => item.types.includes("image/png"))?.getType("image/png");
  return image ? [new File([image], "Pasted image", { type: "image/png" })] : [];
}

async function readText(file: File): Promise<Attachment> {
  if (file.size > maxTextBytes) {
    throw new Error(
      `${file.name} is larger than ${maxTextBytes >> 20} MiB. Put it in the workspace and mention it with @.`,
    );
  }
  // Unlike File.text, a FileReader honours a byte-order mark.
  const text = await read(file, "readAsText");
  if (text.includes("\0")) {
    throw new Error(`${file.name} is not a text file. Attach text, or a PNG, JPEG or WebP image.`);
  }
  return { name: file.name, text };
}

async function readImage(file: File): Promise<AttachedImage> {
  if (file.size > imageLimits.each) {
    throw new Error(`${file.name} is larger than ${imageLimits.each >> 20} MiB. Scale it down and attach it again.`);
  }
  const image = new Image();
  image.src = await read(file, "readAsDataURL");
  await image.decode().catch((cause: unknown) => {
    throw new Error(`${file.name} is damaged, or is not the image that its name says. Save it again.`, { cause });
  });
  return { name: file.name, url: image.src, size: file.size };
}

function withinLimits(images: AttachedImage[]): AttachedImage[] {
  if (images.length > imageLimits.count || images.reduce((sum, { size }) => sum + size, 0) > imageLimits.together) {
    throw new Error(
      `A message can carry ${imageLimits.count} images and ${imageLimits.together >> 20} MiB of them. Send the rest in another.`,
    );
  }
  return images;
}

/** A draft as it is sent, with one text for all its text files. */
export function messageOfDraft({ text, attachments, images }: Draft): UserMessage {
  return {
    text: text.trim(),
    attachment: attachments.map(({ name, text }) => `File: ${name}\n${text}`).join("\n\n") || undefined,
    images: images.map(({ url }) => url.slice(url.indexOf(",") + 1)),
  };
}
