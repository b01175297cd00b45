import { useEffect } from "react";
import { api, call, followFeed, useFeed, useListing } from "@/api";
import { forgetChat } from "@/features/chat/actions";
import { WaitingJobs } from "@/features/jobs";
import { FolderChoice } from "@/features/workspace/FolderChoice";
import { LoadingState, Spinner, Toaster, TooltipProvider } from "@/ui";
import { Crashable } from "./Crashable";
import { DamageNotice } from "./DamageNotice";
import { listenForCommands } from "./listenForCommands";
import { useNavigation } from "./navigation";
import { PageStart } from "./PageStart";
import { pages } from "./pages";
import { Sidebar } from "./Sidebar";
import { useStarted } from "./start";
import { useWindowGuards } from "./windowGuards";

// A second launch may name its folder before anything is drawn.
listenForCommands();

export function App() {
  const { page, chatId } = useNavigation();
  const Page = pages.find(({ id }) => id === page)?.component;
  const started = useStarted();
  const openJobs = useListing(() => call(api.GET("/api/background", { params: { query: { open: true } } })), {
    topics: ["jobs"],
  });

  useWindowGuards();

  useEffect(() => {
    const following = new AbortController();
    followFeed(chatId, following.signal, () => chatId && forgetChat(chatId));
    return () => following.abort();
  }, [chatId]);

  return (
    <TooltipProvider>
      <div className="flex h-screen">
        <Sidebar openJobs={openJobs} />
        <main className="flex min-w-0 flex-1 flex-col">
          <PageStart />
          <Outage />
          <DamageNotice />
          <WaitingJobs open={openJobs} />
          <div className="flex min-h-0 flex-1">
            <Crashable key={page}>{started && Page ? <Page /> : <LoadingState label="Starting Drover…" />}</Crashable>
          </div>
        </main>
      </div>
      <FolderChoice />
      <Toaster />
    </TooltipProvider>
  );
}

function Outage() {
  const outage = useFeed((feed) => feed.outage);
  if (!outage) return null;
  return (
    <div role="alert" className="flex items-center gap-2 border-b border-accent/30 bg-accent/10 px-4 py-2">
      <Spinner />
      <b className="font-semibold">Reconnecting…</b>
      <span className="min-w-0 wrap-anywhere">{outage}</span>
    </div>
  );
}
