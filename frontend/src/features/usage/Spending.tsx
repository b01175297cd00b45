import type { Spending } from "@/api";
import { formatDuration } from "@/transcript/format";
import { Section } from "@/ui/Section";

const measures: { label: string; of: (spending: Spending) => string }[] = [
  { label: "Requests", of: ({ requests }) => requests.toLocaleString("en") },
  { label: "Tokens read", of: ({ prompt_tokens }) => prompt_tokens.toLocaleString("en") },
  { label: "Tokens written", of: ({ output_tokens }) => output_tokens.toLocaleString("en") },
  { label: "Time", of: ({ seconds }) => formatDuration(seconds * 1000) },
  { label: "Cost", of: ({ cost }) => cost?.toLocaleString(undefined, { maximumSignificantDigits: 3 }) ?? "–" },
];

const measuresOf = (priced: boolean) => (priced ? measures : measures.slice(0, -1));

export function Totals({ total }: { total: Spending }) {
  return (
    <dl className="flex divide-x rounded-lg border bg-card">
      {measuresOf(Boolean(total.cost)).map(({ label, of }) => (
        <div key={label} className="flex-auto px-3.5 py-2.5">
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="text-lg font-semibold tabular-nums">{of(total)}</dd>
        </div>
      ))}
    </dl>
  );
}

type TableProps = { by: string; rows: (Spending & { title?: string })[]; priced: boolean };

export function Table({ by, rows, priced }: TableProps) {
  return (
    <Section title={`By ${by}`}>
      <div className="overflow-hidden rounded-lg border bg-card">
        <table aria-label={`By ${by}`} className="w-full text-right whitespace-nowrap tabular-nums">
          <thead className="text-xs text-muted">
            <tr className="*:px-3.5 *:py-1.5 *:font-normal">
              <th className="w-1/2 text-left capitalize">{by}</th>
              {measuresOf(priced).map(({ label }) => (
                <th key={label}>{label}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index} className="border-t *:px-3.5 *:py-1.5">
                <td className="max-w-0 text-left">
                  <div title={row.name} className="truncate">
                    {row.name}
                  </div>
                  {row.title && (
                    <div dir="auto" title={row.title} className="w-fit max-w-full truncate text-xs text-muted">
                      {row.title}
                    </div>
                  )}
                </td>
                {measuresOf(priced).map(({ label, of }) => (
                  <td key={label}>{of(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
