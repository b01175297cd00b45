import { create } from "zustand";
import { api, type Chat, call, type Listing, useListing } from "@/api";

const pageSize = 25;

/** How many chats of each workspace are listed. */
export const useChatLimit = create<number>(() => pageSize);

export function listOlderChats() {
  useChatLimit.setState((limit) => limit + 2 * pageSize, true);
}

const fetchChats = (limit: number) => call(api.GET("/api/chats", { params: { query: { limit } } }));

let firstChats: Chat[] | undefined;

/** Lets the list be part of the window's first frame. */
export async function fetchFirstChats() {
  firstChats = await fetchChats(pageSize);
}

/** The newest chats of each workspace, and all that are at work or wait for the user. */
export function useRecentChats(): Listing<Chat[]> {
  const limit = useChatLimit();
  const listing = useListing(() => fetchChats(limit), { topics: ["chats"], query: String(limit) });
  return { ...listing, data: listing.data ?? firstChats };
}
