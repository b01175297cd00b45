import clsx from "clsx";
import { memo } from "react";
import { diffLines } from "./diffLines";

const looks = {
  kept: { sign: "", style: "text-muted" },
  note: { sign: "", style: "text-muted italic" },
  file: { sign: "", style: "font-semibold" },
  added: { sign: "+", style: "bg-good/15" },
  removed: { sign: "−", style: "bg-bad/15" },
};

/** Long lines wrap, so that no part of a change is out of sight. */
export const Diff = memo(function Diff({ diff }: { diff: string }) {
  return (
    <div className="font-mono text-xs leading-5 [tab-size:4]">
      {diffLines(diff).map(({ kind, number, text, differs }, position) => (
        <div key={position} className={clsx("flex pr-3", looks[kind].style)}>
          <span className="w-10 shrink-0 text-right select-none">{number}</span>
          <span className="w-6 shrink-0 text-center select-none">{looks[kind].sign}</span>
          <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">
            {differs ? (
              <>
                {text.slice(0, differs[0])}
                <span className={clsx("rounded-xs", kind === "added" ? "bg-good/25" : "bg-bad/25")}>
                  {text.slice(...differs)}
                </span>
                {text.slice(differs[1])}
              </>
            ) : (
              text
            )}
          </span>
        </div>
      ))}
    </div>
  );
});

export const DiffStat = memo(function DiffStat({ diff }: { diff: string }) {
  const kinds = diffLines(diff).map((line) => line.kind);
  const count = (wanted: string) => kinds.filter((kind) => kind === wanted).length;
  return <LineCounts added={count("added")} removed={count("removed")} />;
});

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="shrink-0 text-xs tabular-nums">
      <span className="text-good">+{added}</span> <span className="text-bad">−{removed}</span>
    </span>
  );
}
