import clsx from "clsx";
import { memo } from "react";
import { diffLines } from "./diffLines";

const looks = {
  kept: { sign: "", style: "text-muted" },
  note: { sign: "", style: "text-muted italic" },
  added: { sign: "+", style: "bg-good/15" },
  removed: { sign: "−", style: "bg-bad/15" },
};

/** Long lines wrap, so that no part of a change is out of sight. */
export const Diff = memo(function Diff({ diff }: { diff: string }) {
  return (
    <div className="font-mono text-xs leading-5 [tab-size:4]">
      {diffLines(diff).map(({ kind, number, text }, position) => (
        <div key={position} className={clsx("flex pr-3", looks[kind].style)}>
          <span className="w-10 shrink-0 text-right select-none">{number}</span>
          <span className="w-6 shrink-0 text-center select-none">{looks[kind].sign}</span>
          <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{text}</span>
        </div>
      ))}
    </div>
  );
});

export const DiffStat = memo(function DiffStat({ diff }: { diff: string }) {
  const kinds = diffLines(diff).map((line) => line.kind);
  return (
    <span className="shrink-0 text-xs tabular-nums">
      <span className="text-good">+{kinds.filter((kind) => kind === "added").length}</span>{" "}
      <span className="text-bad">−{kinds.filter((kind) => kind === "removed").length}</span>
    </span>
  );
});
