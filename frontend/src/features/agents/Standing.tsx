import { Info, Layers, Lock, PowerOff } from "lucide-react";
import { memo, type ReactNode } from "react";
import { openPage } from "@/shell/navigation";
import { Button, Callout, toastError } from "@/ui";
import { describeOrigin, type Entry } from "./entries";
import { useForm } from "./form";
import { setEnabled } from "./useAgentListing";

/** Whether the definition is in force, what it hides, and what in it Drover reads differently than written. */
export const Standing = memo(function Standing({ entry, error }: { entry: Entry; error?: string }) {
  const { workspace, listing, review, readOnly } = useForm();
  const { agent, broken } = entry;
  const { rival } = review;
  const name = review.agent?.name ?? review.written.name;
  const hides = agent?.name === name ? agent.hides : rival && !rival.wins ? [rival] : [];
  return (
    <>
      {error && <Callout>{error}</Callout>}
      {!listing.enabled && (
        <Callout
          tone="accent"
          actions={
            <Button size="sm" onClick={() => openPage("settings")}>
              Open Settings
            </Button>
          }
        >
          Subagents are turned off, so the lead does everything itself.
        </Callout>
      )}
      {agent?.enabled === false && (
        <Callout
          tone="accent"
          icon={PowerOff}
          actions={
            <Button size="sm" onClick={() => setEnabled(workspace, agent.name, true).catch(toastError)}>
              Turn on
            </Button>
          }
        >
          This agent is turned off, so no chat can use it. You can still try it here.
        </Callout>
      )}
      {broken && (
        <Note icon={<Info />}>The saved file does not load. It will once the marked faults are fixed and saved.</Note>
      )}
      {rival?.wins && (
        <Callout tone="accent" icon={Layers}>
          In this project {describeOrigin(rival, name, workspace)} wins over this one.
        </Callout>
      )}
      {readOnly && (
        <Note icon={<Lock />}>
          {agent?.path ? "Drover reads this file and never writes it." : "This agent comes with Drover."} Customize
          makes a copy of your own that takes its place.
        </Note>
      )}
      {hides.map((origin) => (
        <Note key={origin.source + origin.path} icon={<Layers />}>
          Replaces {describeOrigin(origin, name, workspace)}.
        </Note>
      ))}
      {review.agent?.notes.map((note) => (
        <Note key={note} icon={<Info />}>
          {note}
        </Note>
      ))}
    </>
  );
});

function Note({ icon, children }: { icon: ReactNode; children: ReactNode }) {
  return (
    <p className="flex gap-2 text-xs wrap-anywhere text-muted *:first:mt-0.5 [p+&]:-mt-2">
      {icon}
      <span>{children}</span>
    </p>
  );
}
