import type { Changes, Run } from "./schema.gen";

const frameMs = 17;
/** A window that is out of sight draws no frames. */
const unseenFrameMs = 100;
const longestRestMs = 200;
const mostParts = 4;

const hasOnlyWritten = ({ live, items }: Run) => Boolean(live?.text || live?.thinking) && !items?.length;

/** Parts to draw in a frame each. Runs that write at the same time take turns, and all else comes in the first. */
export function inParts(changes: Changes): Changes[] {
  const { update, reset, cursor, topics } = changes;
  // A snapshot makes every listing load again, which can wait until the chat is drawn.
  if (reset)
    return [
      { ...changes, topics: [] },
      { cursor, topics },
    ];
  const writing = update?.runs?.filter(hasOnlyWritten) ?? [];
  if (!update || writing.length < 2) return [changes];
  const count = Math.min(writing.length, mostParts);
  return Array.from({ length: count }, (_, part) => ({
    ...(part === 0 ? changes : { cursor }),
    update: { ...update, runs: update.runs?.filter((run) => Math.max(0, writing.indexOf(run)) % count === part) },
  }));
}

/** Waits until what has changed is on the screen. If that was slow it then rests, so that keys and clicks get their turn. */
export async function painted() {
  const began = performance.now();
  await new Promise<void>((resolve) => {
    const frame = requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(() => {
      cancelAnimationFrame(frame);
      resolve();
    }, unseenFrameMs);
  });
  const took = performance.now() - began;
  if (took > 2 * frameMs) await pause(Math.min(took, longestRestMs));
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
