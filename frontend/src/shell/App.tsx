import { useEffect } from "react";
import { api, call, followFeed } from "@/api";
import { Toaster, TooltipProvider } from "@/ui";
import { openPage, startChat, useNavigation } from "./navigation";
import { pages } from "./pages";

export function App() {
  const { page, chatId } = useNavigation();
  const Current = pages.find(({ id }) => id === page)?.component;

  useEffect(() => void call(api.GET("/api/client")).then(useNavigation.setState), []);
  useEffect(() => {
    const following = new AbortController();
    followFeed(chatId, following.signal, startChat);
    return () => following.abort();
  }, [chatId]);

  return (
    <TooltipProvider>
      <div className="flex h-screen">
        <nav className="flex w-54 shrink-0 flex-col gap-0.5 border-r bg-sidebar p-2">
          {pages.map(({ id, label, icon: Icon }) => (
            <button key={id} type="button" onClick={() => openPage(id)} className="flex h-7.5 items-center gap-2 px-2">
              <Icon />
              {label}
            </button>
          ))}
        </nav>
        <main className="flex min-w-0 flex-1">{Current && <Current />}</main>
      </div>
      <Toaster />
    </TooltipProvider>
  );
}
