"""deepagents is a library, so this is its command line: URL MODEL AGENTS_FILE PROMPT, run in the workspace."""
import json
import sys
from pathlib import Path

from deepagents import FilesystemMiddleware, create_deep_agent
from deepagents.backends import FilesystemBackend
from langchain_ollama import ChatOllama

url, model, agents_file, prompt = sys.argv[1:]
backend = FilesystemBackend(root_dir=".", virtual_mode=True)
subagents = json.loads(Path(agents_file).read_text())
for agent in subagents:
    if not agent.pop("writes"):
        agent["middleware"] = [FilesystemMiddleware(backend=backend, tools=["read_file", "grep", "glob"])]
lead = create_deep_agent(model=ChatOllama(base_url=url, model=model), backend=backend, subagents=subagents)
print(lead.invoke({"messages": [{"role": "user", "content": prompt}]})["messages"][-1].content)
