import type { ListedServer, ServerChoices, ServerTool } from "@/api";
import { Button, Switch } from "@/ui";

type Props = { server: ListedServer; busy: boolean; onChoose: (choices: ServerChoices) => void };

/** A server's tools, each with its cost, its mark and its switch. */
export function ToolTable({ server: { tools, marked }, busy, onChoose }: Props) {
  const mark = (reads: (tool: ServerTool) => boolean) =>
    onChoose({ reading: tools.filter(reads).map((tool) => tool.name) });
  const allOn = tools.every((tool) => tool.enabled);

  return (
    <div className="flex flex-col gap-2">
      <table className="w-full table-fixed text-left">
        <thead className="text-xs text-muted">
          <tr className="*:pb-1 *:font-normal">
            <th>Tool</th>
            <th className="w-16 text-right">Tokens</th>
            <th className="w-24 text-center">Only reads</th>
            <th className="w-12 text-right">
              <button
                type="button"
                className="rounded-sm text-accent hover:underline"
                onClick={() => onChoose({ tools: Object.fromEntries(tools.map((tool) => [tool.name, !allOn])) })}
              >
                {allOn ? "All off" : "All on"}
              </button>
            </th>
          </tr>
        </thead>
        <tbody>
          {tools.map((tool) => (
            <tr key={tool.name} className="border-t *:py-1.5">
              <td title={`${tool.full_name}\n${tool.description}`} className="truncate">
                <code className="mr-2 text-xs">{tool.name}</code>
                <span className="text-xs text-muted">{tool.description}</span>
              </td>
              <td className="text-right text-xs text-muted tabular-nums">{tool.tokens}</td>
              <td className="text-center">
                <input
                  type="checkbox"
                  aria-label={`${tool.name} only reads`}
                  className="align-middle accent-accent"
                  checked={tool.reading}
                  onChange={() => busy || mark((other) => (other === tool ? !tool.reading : other.reading))}
                />
              </td>
              <td>
                <div className="flex justify-end">
                  <Switch
                    aria-label={`Use ${tool.name}`}
                    checked={tool.enabled}
                    onCheckedChange={(on) => onChoose({ tools: { [tool.name]: on } })}
                  />
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="flex items-center gap-3 text-xs text-muted">
        <p className="flex-1">
          A tool that only reads runs without asking, also in a read-only chat.
          {!marked && " These ticks are suggestions until you confirm them, here or when the server is first used."}
        </p>
        {!marked && (
          <Button size="sm" variant="primary" busy={busy} onClick={() => mark((tool) => tool.reading)}>
            Confirm the ticks
          </Button>
        )}
      </div>
    </div>
  );
}
