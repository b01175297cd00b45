import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder as placeholderText } from "@codemirror/view";
import clsx from "clsx";
import { type Ref, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef } from "react";
import { appearance, type CodeLanguage, languages, markLines } from "./codeSyntax";

export type CodeEditorHandle = {
  /** Types text at the caret. */
  insert: (text: string) => void;
  goToLine: (line: number) => void;
};

type CodeEditorProps = {
  label: string;
  value: string;
  onChange: (value: string) => void;
  language?: CodeLanguage;
  readOnly?: boolean;
  numbered?: boolean;
  placeholder?: string;
  invalid?: boolean;
  /** Lines to mark as wrong, counted from 1. */
  flawedLines?: number[];
  /** Gives the box its frame and height. It grows with its text, and scrolls past any limit. */
  className?: string;
  ref?: Ref<CodeEditorHandle>;
};

const settings = new Compartment();
const fromOutside = Annotation.define<boolean>();

/** A text box for code, with highlighting and undo. Tab leaves it, as it does any other field. */
export function CodeEditor({ value, onChange, className, ref, flawedLines = [], ...options }: CodeEditorProps) {
  const { label, language = "text", readOnly = false, numbered, placeholder = "", invalid = false } = options;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useEffectEvent(onChange);

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        appearance,
        settings.of([]),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(fromOutside)))
            report(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === value) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: value },
      annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
    });
  }, [value]);

  const flawed = flawedLines.join();
  useLayoutEffect(() => {
    view.current?.dispatch({
      effects: settings.reconfigure([
        languages[language],
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, "aria-invalid": String(invalid), tabindex: "0" }),
        numbered ? lineNumbers() : [],
        placeholder ? placeholderText(placeholder) : [],
        markLines(flawed.split(",").map(Number)),
      ]),
    });
  }, [label, language, readOnly, numbered, placeholder, invalid, flawed]);

  useImperativeHandle(ref, () => ({
    insert(text) {
      view.current?.dispatch(view.current.state.replaceSelection(text), { scrollIntoView: true });
      view.current?.focus();
    },
    goToLine(line) {
      const doc = view.current?.state.doc;
      const anchor = doc?.line(Math.min(Math.max(line, 1), doc.lines)).from ?? 0;
      view.current?.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.current?.focus();
    },
  }));

  return (
    <div ref={parent} className={clsx("flex min-w-0 flex-col overflow-hidden", invalid && "border-bad", className)} />
  );
}

/** The frame of a code editor that stands among a form's fields. */
export const codeFieldStyle =
  "rounded-md border bg-canvas -outline-offset-1 outline-accent has-[.cm-focused]:outline-1";
