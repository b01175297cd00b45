"""deepagents is a library, so this is its command line: URL MODEL AGENTS_FILE PROMPT [--continue], run in the workspace."""
import json
import sys
from pathlib import Path

from deepagents import FilesystemMiddleware, create_deep_agent
from deepagents.backends import FilesystemBackend
from langchain_core.messages import messages_from_dict, messages_to_dict
from langchain_ollama import ChatOllama

url, model, agents_file, prompt, *continuing = sys.argv[1:]
backend = FilesystemBackend(root_dir=".", virtual_mode=True)
subagents = json.loads(Path(agents_file).read_text())
for agent in subagents:
    if not agent.pop("writes"):
        agent["middleware"] = [FilesystemMiddleware(backend=backend, tools=["read_file", "grep", "glob"])]
    if "model" in agent:
        agent["model"] = ChatOllama(base_url=url, model=agent["model"])
lead = create_deep_agent(model=ChatOllama(base_url=url, model=model), backend=backend, subagents=subagents)

chat = Path.home() / "chat.json"
earlier = messages_from_dict(json.loads(chat.read_text())) if continuing else []
messages = lead.invoke({"messages": [*earlier, {"role": "user", "content": prompt}]})["messages"]
chat.write_text(json.dumps(messages_to_dict(messages)))
print(messages[-1].content)
