import { useRef, useState } from "react";
import type { AgentPreview, Listing } from "@/api";
import { Menu, MenuItem, Scrollable } from "@/ui";
import { CodeEditor, type CodeEditorHandle, codeFieldStyle } from "@/ui/CodeEditor";
import { Part } from "./controls";
import { useForm, useKey } from "./form";

const variables = [
  ["{{ subagent.name }}", "This agent's name"],
  ["{{ subagent.description }}", "When it should be used"],
  ["{{ subagent.model }}", "Its own model, if it names one"],
  ["{{ subagent.context_window }}", "Its own context window"],
  ["{{ subagent.tools | join(', ') }}", "Its tools"],
  ["{{ subagent.max_turns }}", "Its turn limit"],
  ["{{ model_settings.name }}", "The default model"],
  ["{{ model_settings.context_window }}", "The default context window"],
  ["{{ model_settings.reasoning_effort }}", "The default thinking level"],
  ["{{ model_settings.temperature }}", "The default temperature"],
  ["{% if model_settings.reasoning_effort == 'high' %}\n\n{% endif %}", "Lines that apply only sometimes"],
] as const;

const linkStyle = "rounded-sm hover:text-ink aria-pressed:font-medium aria-pressed:text-accent";

export function Instructions({ preview }: { preview: Listing<AgentPreview | undefined> }) {
  const { readOnly, review } = useForm();
  const [instructions, setInstructions, error] = useKey("instructions");
  const [template, setTemplate] = useKey("template");
  const [previewing, setPreviewing] = useState(false);
  const editor = useRef<CodeEditorHandle>(null);
  const picked = useRef<string>(undefined);

  // The menu holds the focus until it has closed.
  function insertPicked(closing: Event) {
    if (!picked.current) return;
    closing.preventDefault();
    setTemplate(true);
    editor.current?.insert(picked.current);
    picked.current = undefined;
  }

  const aside = (
    <div className="flex gap-1 text-xs text-muted">
      {!readOnly && !previewing && (
        <>
          <Menu
            align="end"
            onCloseAutoFocus={insertPicked}
            trigger={
              <button type="button" className={linkStyle}>
                Insert variable
              </button>
            }
          >
            {variables.map(([text, hint]) => (
              <MenuItem
                key={text}
                hint={hint}
                onSelect={() => {
                  picked.current = text;
                }}
              >
                <span className="font-mono text-xs">{text.split("\n")[0]}</span>
              </MenuItem>
            ))}
          </Menu>
          ·
        </>
      )}
      <button type="button" aria-pressed={previewing} className={linkStyle} onClick={() => setPreviewing(!previewing)}>
        Preview
      </button>
    </div>
  );
  const prompt = review.agent
    ? (preview.error ?? preview.data?.prompt ?? "…")
    : "Fix the marked fields to see the prompt.";
  return (
    <Part
      title="Instructions"
      aside={aside}
      error={error}
      hint={previewing && "The whole system prompt, as the model gets it."}
    >
      {previewing && (
        <Scrollable
          role="region"
          aria-label="Rendered prompt"
          className="max-h-[50vh] min-h-49 rounded-md border bg-card px-2.5 py-1.75 font-mono text-xs/[19px] wrap-anywhere whitespace-pre-wrap"
        >
          {prompt}
        </Scrollable>
      )}
      <CodeEditor
        ref={editor}
        label="Instructions"
        language={template ? "template" : "text"}
        placeholder="Say what it owns, what it must not do, and what its report should hold."
        readOnly={readOnly}
        invalid={Boolean(error)}
        value={instructions}
        onChange={setInstructions}
        className={previewing ? "hidden!" : `${codeFieldStyle} max-h-[50vh] min-h-49`}
      />
    </Part>
  );
}
