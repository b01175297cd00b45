import { api, call, useListing } from "@/api";
import { useNavigation } from "@/shell/navigation";
import { useChatModels } from "./ModelMenu";
import { useChat } from "./useChat";

/** The open chat's model and mode, or those that a new chat would get, and the models to choose from. */
export function useChatChoices() {
  const { models, inUse } = useChatModels();
  const settings = useListing(() => call(api.GET("/api/settings")), { topics: ["settings"] }).data;
  const picked = useNavigation((place) => place.choices?.mode);
  return { models, model: inUse, mode: useChat(({ chat }) => chat.mode) ?? picked ?? settings?.mode };
}
