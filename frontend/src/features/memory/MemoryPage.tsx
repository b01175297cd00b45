import { BookMarked, Plus, SearchX, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, call, type Memory, useListing } from "@/api";
import { useWorkspace } from "@/shell/navigation";
import { Button, Confirm, EmptyState, ErrorState, LoadingState, Page } from "@/ui";
import { SearchBox } from "@/ui/SearchBox";
import { PagedRows } from "@/ui/Section";
import { NoWorkspace } from "../workspace/WorkspacePicker";
import { AddMemory } from "./AddMemory";
import { MemoryRow } from "./MemoryRow";

export function MemoryPage() {
  const workspace = useWorkspace();
  return workspace ? <Memories key={workspace} workspace={workspace} /> : <NoWorkspace />;
}

function Memories({ workspace }: { workspace: string }) {
  const [query, setQuery] = useState("");
  const [task, setTask] = useState<"add" | "erase">();
  const { data, error, reload } = useListing(
    async () => ({ query, found: await call(api.GET("/api/memories", { params: { query: { workspace, query } } })) }),
    { topics: ["memories"], query },
  );
  const isEmpty = data?.found.length === 0 && !data.query;
  const done = () => setTask(undefined);
  const eraseAll = () => call(api.DELETE("/api/memories", { params: { query: { workspace } } }));

  return (
    <Page
      title="Memory"
      actions={
        <>
          {data && !isEmpty && (
            <Button variant="ghost" icon={Trash2} onClick={() => setTask("erase")}>
              Delete all
            </Button>
          )}
          <Button icon={Plus} onClick={() => setTask("add")}>
            Add
          </Button>
        </>
      }
    >
      {((data && !isEmpty) || query) && <SearchBox label="Search this project's memory" onSearch={setQuery} />}
      {error && <ErrorState title="The memory did not load" message={error} onRetry={reload} />}
      {!data && !error && <LoadingState label="Reading the memory…" />}
      {isEmpty && (
        <EmptyState
          icon={BookMarked}
          title="This project remembers nothing yet"
          action={<Button onClick={() => setTask("add")}>Remember a fact</Button>}
        >
          Say “Remember that…” or “Index docs/” in a chat. Long reports of background jobs are kept too. Agents recall
          what matches their task.
        </EmptyState>
      )}
      {data?.query && data.found.length === 0 && (
        <EmptyState icon={SearchX} title="No memory matches">
          Try another word. Any of its forms is found, but not a part of it.
        </EmptyState>
      )}
      {data && data.found.length > 0 && <List key={data.query} workspace={workspace} {...data} />}
      {task === "add" && <AddMemory workspace={workspace} onClose={done} />}
      {task === "erase" && (
        <Confirm title="Delete all memories?" action="Delete all" onConfirm={eraseAll} onClose={done}>
          Everything that this project remembers is erased for good. Its files and chats stay as they are.
        </Confirm>
      )}
    </Page>
  );
}

function List({ workspace, query, found }: { workspace: string; query: string; found: Memory[] }) {
  return (
    <div className="-mt-3 flex flex-col gap-2">
      <p role="status" className="text-xs text-muted">
        {found.length === 1 ? "1 memory" : `${found.length} memories, ${query ? "best match" : "newest"} first`}
      </p>
      <PagedRows aria-label="Memories" items={found}>
        {(memory) => <MemoryRow key={memory.id} workspace={workspace} memory={memory} query={query} />}
      </PagedRows>
    </div>
  );
}
