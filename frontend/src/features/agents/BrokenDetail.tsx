import type { Agent, Broken } from "@/api";
import { placeOf } from "@/features/settings/files";
import { Button, Callout, CopyButton, Page } from "@/ui";

type BrokenDetailProps = { title: string; broken: Broken; agents: Agent[]; onRetry: () => void };

/** A definition that did not load, in a file that Drover does not edit. */
export function BrokenDetail({ title, broken, agents, onRetry }: BrokenDetailProps) {
  const blocksName = broken.name !== "" && !agents.some(({ name }) => name === broken.name);
  return (
    <Page title={title}>
      <Callout actions={<Button onClick={onRetry}>Check again</Button>}>
        <p className="font-medium">
          This did not load.{blocksName && ` Until it is fixed, @${broken.name} cannot run.`}
        </p>
        <p className="mt-1">{broken.reason}</p>
      </Callout>
      <section>
        <h2 className="font-semibold">Where to fix it</h2>
        <div className="flex items-center gap-1.5">
          <code className="min-w-0 font-mono text-xs wrap-anywhere">{placeOf(broken)}</code>
          <CopyButton label="Copy the path" text={broken.path} />
        </div>
      </section>
    </Page>
  );
}
