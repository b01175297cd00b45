import { useEffect, useEffectEvent, useState } from "react";
import { api, type Brief, call, type Draft, messageOf, useListing } from "@/api";

export type Writing = ReturnType<typeof useGeneration>;

const lost = "Drover restarted while the draft was being written. Try again.";

// One that cannot be dismissed ends, and is forgotten, by itself.
const dismiss = (id: string) => api.DELETE("/api/generations/{id}", { params: { path: { id } } }).catch(() => {});

/** Has the model work on one brief at a time. Stopping, starting another and unmounting all cancel it. */
export function useGeneration(onDraft: (draft: Draft) => void) {
  const [brief, setBrief] = useState<Brief>();
  const [started, setStarted] = useState<{ brief?: Brief; id?: string; refusal?: string }>({});
  const { id, refusal } = started.brief === brief ? started : { id: undefined, refusal: undefined };

  useEffect(() => {
    if (!brief) return;
    const starting = call(api.POST("/api/generations", { body: brief })).then(
      (generation) => ({ id: generation.id, refusal: undefined }),
      (error: unknown) => ({ id: undefined, refusal: messageOf(error) }),
    );
    let wanted = true;
    starting.then((outcome) => wanted && setStarted({ brief, ...outcome }));
    return () => {
      wanted = false;
      starting.then((outcome) => (outcome.id ? dismiss(outcome.id) : undefined));
    };
  }, [brief]);

  const listing = useListing(async () => (id ? call(api.GET("/api/generations")) : undefined), {
    topics: ["drafts"],
    key: id,
  });
  const generation = listing.data?.find((one) => one.id === id);
  const failure = refusal ?? generation?.failure ?? (listing.data && !generation ? lost : listing.error);
  const finished = generation && !generation.step && !failure ? generation.draft : undefined;

  const finish = useEffectEvent((draft: Draft) => {
    setBrief(undefined);
    onDraft(draft);
  });
  useEffect(() => finished && finish(finished), [finished]);

  return {
    /** What is being worked on, or what failed. */
    brief,
    /** What the model is doing or waiting for, for as long as it is. */
    step: brief && !failure ? generation?.step || "Starting" : undefined,
    partial: generation?.draft,
    failure,
    start: setBrief,
    retry: () => setBrief(brief && { ...brief }),
    stop: () => setBrief(undefined),
  };
}
