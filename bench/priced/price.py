"""Renders recorded requests in one way, and computes the seconds that a model would spend on them."""
import json
import os
from collections import namedtuple

from scenarios import BRIEF, SCENARIOS, tokens

# Prompt and generated tokens a second, and the seconds that it takes to swap one model for another.
Machine = namedtuple("Machine", "reading writing swap")
CPU, LAPTOP, GPU = Machine(35, 12, 10), Machine(300, 30, 6), Machine(2000, 60, 4)

# With one slot, only what a request shares with the last one is free. Otherwise what it shares with any earlier one is.
# A warm start follows another scenario.
Case = namedtuple("Case", "machine one_slot warm")
CASES = {"CPU cold": Case(CPU, True, False), "Laptop cold": Case(LAPTOP, False, False),
         "Laptop warm": Case(LAPTOP, False, True), "GPU warm": Case(GPU, False, True)}

RESTATED = 0.8  # the share of the reports that a lead writes again

# prompt and reply are token ids. Nobody waits for an idle request.
Request = namedtuple("Request", "step model prompt reply idle")


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def speech(text, calls):
    blocks = [f"<tool_call>\n{compact({'name': name, 'arguments': arguments})}\n</tool_call>" for name, arguments in calls]
    return "\n".join(([text] if text else []) + blocks)


def render(step, model, messages, tools, text, calls, idle=False):
    """ChatML, as Qwen's template has it."""
    lead_in = next((i for i, m in enumerate(messages) if m["role"] != "system"), len(messages))
    system = "\n\n".join(m["text"] for m in messages[:lead_in])
    if tools:
        system += "\n\n<tools>\n" + "\n".join(map(compact, tools)) + "\n</tools>"
    turns = [("system", system)] if system else []
    for m in messages[lead_in:]:
        if m["role"] == "tool":
            turns.append(("user", f"<tool_response>\n{m['text']}\n</tool_response>"))
        else:
            turns.append((m["role"], speech(m["text"], m["calls"])))
    prompt = "".join(f"<|im_start|>{role}\n{body}<|im_end|>\n" for role, body in turns) + "<|im_start|>assistant\n"
    return Request(step, model, tokens(prompt), tokens(speech(text, calls) + "<|im_end|>"), idle)


def load(folder):
    """{harness: {scenario: requests}}"""
    rows = {}
    for path in sorted(folder.glob("*.json")):
        name, key = path.stem.split(".")
        rows.setdefault(name, {})[key] = [render(**r) for r in json.loads(path.read_text())]
    return rows


def without_idle(runs):
    return {key: [r for r in requests if not r.idle] for key, requests in runs.items()}


def floor(key):
    """One request that holds only what a one-turn, one-model task needs."""
    def say(role, text):
        return {"role": role, "text": text, "calls": []}
    turn = SCENARIOS[key].turns[0]
    if not turn.jobs:
        return [render("answer", "", [say("user", turn.prompt)], [], turn.answer, [])]
    task = turn.prompt + "".join(f"\n\n{j.path}:\n{j.source}" for j in turn.jobs)
    return [render("report", "", [say("system", turn.jobs[0].agent.instructions), say("user", task)], [], "\n\n".join(j.report for j in turn.jobs), [])]


def reading(runs, key, case):
    """(uncached prompt tokens, swaps). One model fits, and its cache goes when it does."""
    before = runs[SCENARIOS[key].after] if case.warm else []
    kept, model, uncached, swaps = [], runs[key][0].model, 0, 0
    for number, r in enumerate(before + runs[key]):
        counts = number >= len(before) and not r.idle
        if r.model != model:
            kept, model, swaps = [], r.model, swaps + counts
        shared = max((len(os.path.commonprefix([r.prompt, k])) for k in (kept[-1:] if case.one_slot else kept)), default=0)
        uncached += counts * (len(r.prompt) - shared)
        kept.append(r.prompt + r.reply)
    return uncached, swaps


def generated(runs, key, restate):
    """The ideal lead closes a delegation briefly. With `restate`, it writes most of the reports in place of that."""
    total, turns = 0, iter(SCENARIOS[key].turns)
    closing, reports = tokens(BRIEF + "<|im_end|>"), []
    turn = next(turns)
    for r in runs[key]:
        total += 0 if r.idle else len(r.reply)
        if r.step == "report":
            while len(reports) >= len(turn.jobs):
                turn, reports = next(turns), []
            reports.append(len(tokens(turn.jobs[len(reports)].report)))
        if restate and r.step == "answer" and r.reply == closing:
            total += round(RESTATED * sum(reports)) - len(tokens(BRIEF))
    return total


def seconds(runs, key, case, restate):
    uncached, swaps = reading(runs, key, case)
    return uncached / case.machine.reading + generated(runs, key, restate) / case.machine.writing + swaps * case.machine.swap
