import { Field, Switch } from "@/ui";
import { CodeEditor, codeFieldStyle } from "@/ui/CodeEditor";
import { Names, NumberInput, Part } from "./controls";
import { useForm, useKey } from "./form";
import { useSkills } from "./PluginsDialog";

/** The keys that shape a run: what it knows, whom it may ask, how long it may take and how it reports. */
export function Work() {
  const { workspace, listing, review, readOnly } = useForm();
  const [skills = [], setSkills, skillsError] = useKey("autoload_skills");
  const [spawns = [], setSpawns, spawnsError] = useKey("spawns");
  const [denied = [], setDenied, deniedError] = useKey("disallowed_tools");
  const [turns, setTurns, turnsError] = useKey("max_turns");
  const [blocking = false, setBlocking, blockingError] = useKey("blocking");
  const [template = false, setTemplate, templateError] = useKey("template");
  const [disabled = false, setDisabled, disabledError] = useKey("disabled");
  const [output = "", setOutput, outputError] = useKey("output");
  const installed = useSkills(workspace).data?.skills ?? [];
  const others = listing.agents.filter(({ name }) => name !== review.agent?.name);
  const choicesOf = (all: { name: string; description: string }[]) =>
    all.map(({ name, description }) => ({ value: name, label: name, hint: description }));

  return (
    <>
      <Part
        title="Skills loaded at the start"
        error={skillsError}
        hint="With the skill tool it can load any other when it needs it."
      >
        <Names
          names={skills}
          choices={choicesOf(installed)}
          add="Add skill"
          none="No other skill is installed"
          onChange={setSkills}
        />
      </Part>
      <Part
        title="May delegate to"
        error={spawnsError}
        hint="Each of these works with its own tools, which may be more than this one's."
      >
        <Names
          names={spawns}
          choices={[{ value: "*", label: "Any agent" }, ...choicesOf(others)]}
          add="Add agent"
          none="There is no other agent"
          onChange={setSpawns}
        />
      </Part>
      <Part
        title="Never allowed"
        error={deniedError}
        hint="These are withheld even if the list of tools would grant them."
      >
        <Names
          names={denied}
          choices={choicesOf(listing.tools)}
          add="Add tool"
          none="There is no other tool"
          onChange={setDenied}
        />
      </Part>
      <Part
        title="Output schema"
        error={outputError}
        hint="A JSON Schema that its report must fit. Without one it reports in prose."
      >
        <CodeEditor
          label="Output schema"
          language="yaml"
          placeholder='{"type": "object", "properties": {"verdict": {"type": "string"}}}'
          readOnly={readOnly}
          invalid={Boolean(outputError)}
          value={output}
          onChange={setOutput}
          className={`${codeFieldStyle} max-h-60 min-h-16`}
        />
      </Part>
      <Field inline label="Turn limit" error={turnsError} hint="After this many steps it is asked to wrap up.">
        <NumberInput className="w-20!" placeholder="30" number={turns} onChange={setTurns} />
      </Field>
      <Field inline label="Always wait for it" error={blockingError} hint="It never runs as a job in the background.">
        <Switch checked={blocking} onCheckedChange={setBlocking} />
      </Field>
      <Field
        inline
        label="Fill in variables"
        error={templateError}
        hint="Reads the instructions as a Jinja2 template. Otherwise braces are text."
      >
        <Switch checked={template} onCheckedChange={setTemplate} />
      </Field>
      <Field
        inline
        label="Off by default"
        error={disabledError}
        hint="Whoever gets this file has to turn the agent on."
      >
        <Switch checked={disabled} onCheckedChange={setDisabled} />
      </Field>
    </>
  );
}
