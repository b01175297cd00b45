import { memo } from "react";
import type { Agent, Keys } from "@/api";
import { AgentDot, Callout, Field, Input, Textarea } from "@/ui";
import { ContextUse, usePreview } from "./ContextUse";
import { Choice, Disclosure, PlaceSelect } from "./controls";
import { type Place, putEdit, useEdits } from "./edits";
import { useForm, useKey } from "./form";
import { Instructions } from "./Instructions";
import { ModelRow, MoreModels } from "./ModelFields";
import { Overrides } from "./Overrides";
import { ExternalAgent, OwnServers } from "./Programs";
import { Tools } from "./Tools";
import { Work } from "./Work";

const groups = {
  work: ["autoload_skills", "output", "max_turns", "spawns", "blocking", "template", "disallowed_tools", "disabled"],
  models: ["provider", "temperature", "prewalk", "advisor"],
  programs: ["mcp_servers", "external_agent"],
  identity: ["name", "color"],
  main: ["description", "instructions", "model", "thinking_level", "context_window", "tools"],
};

/** A control for every key. Each follows only its own value, so typing draws nothing else again. */
export const AgentForm = memo(function AgentForm({ saved }: { saved?: Agent }) {
  const { id, review, readOnly } = useForm();
  const isNew = useEdits((edits) => Boolean(edits[id]?.place));
  const preview = usePreview();
  const flawed = (keys: string[]) => review.flaws.some(({ key }) => keys.includes(key));
  const others = review.flaws.filter(({ key }) => !Object.values(groups).flat().includes(key));
  const locked = { disabled: readOnly, className: "contents" };
  return (
    <>
      {others.length > 0 && (
        <Callout>
          {others.map(({ line, reason }) => (line ? `Line ${line} of the source: ${reason}` : reason)).join("\n")}
        </Callout>
      )}
      {isNew && <Identity />}
      <Description />
      <Instructions preview={preview} />
      <fieldset {...locked}>
        <ModelRow />
        <Tools />
      </fieldset>
      <ContextUse preview={preview} />
      <div className="mt-1 flex flex-col gap-2">
        <Disclosure label="Skills, output schema, turn limit, delegation" flawed={flawed(groups.work)}>
          <fieldset {...locked}>
            <Work />
          </fieldset>
        </Disclosure>
        <Disclosure label="Provider, fallbacks, temperature, prewalk, advisor" flawed={flawed(groups.models)}>
          <fieldset {...locked}>
            <MoreModels />
          </fieldset>
        </Disclosure>
        <Disclosure label="Its own MCP servers, external agent" flawed={flawed(groups.programs)}>
          <fieldset {...locked}>
            <OwnServers />
            <ExternalAgent />
          </fieldset>
        </Disclosure>
        {!isNew && !readOnly && (
          <Disclosure label="Name and color" flawed={flawed(groups.identity)}>
            <Identity />
          </Disclosure>
        )}
        {saved && <Overrides agent={saved} />}
      </div>
    </>
  );
});

function Description() {
  const { readOnly } = useForm();
  const [description, setDescription, error] = useKey("description");
  return (
    <Field label="When should it be used?" error={error}>
      <Textarea
        rows={2}
        readOnly={readOnly}
        placeholder="The lead picks an agent by this. Name the task, its subject and its limits."
        className="field-sizing-content max-h-40 min-h-13 resize-none"
        value={description}
        onChange={(event) => setDescription(event.target.value)}
      />
    </Field>
  );
}

const colors: NonNullable<Keys["color"]>[] = ["blue", "green", "teal", "purple", "pink", "orange", "yellow", "red"];

const colorOptions = colors.map((value) => ({
  value,
  label: (
    <span className="flex items-center gap-2 capitalize">
      <AgentDot color={value} />
      {value}
    </span>
  ),
}));

function Identity() {
  const { id, workspace } = useForm();
  const [name, setName, error] = useKey("name");
  const [color, setColor, colorError] = useKey("color");
  const place = useEdits((edits) => edits[id]?.place);

  function move(place: Place) {
    const edit = useEdits.getState()[id];
    putEdit(id, edit && { ...edit, place });
  }

  return (
    <div className="flex flex-wrap items-start gap-3 *:w-34 *:grow *:first:w-72 *:first:grow-9">
      <Field label="Name" error={error} hint={!place && "A file that is named after its agent is renamed with it."}>
        <Input
          placeholder="api-reviewer"
          autoFocus={Boolean(place)}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Field label="Color" error={colorError}>
        <Choice value={color} options={colorOptions} blank="Automatic" onChange={setColor} />
      </Field>
      {place && (
        <Field label="Save in">
          <PlaceSelect workspace={workspace} value={place} onChange={move} />
        </Field>
      )}
    </div>
  );
}
