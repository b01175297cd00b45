export type { ChatState, RunState } from "./chatState";
export { api, call, messageOf } from "./client";
export { bridge, copyText, isWebLink, openLink, saveText } from "./desktop";
export { type FeedStore, followFeed, useFeed } from "./feed";
export type * from "./schema.gen";
export { type Listing, useListing } from "./useListing";
