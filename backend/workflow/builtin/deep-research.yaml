name: deep-research
description: Research a topic on the web, challenge and verify the findings, then write a balanced report.
inputs:
  - name: topic
    required: true
    description: The question to answer.
  - name: depth
    default: deep
    description: standard or deep.
steps:
  - id: research
    subagent: researcher
    prompt: |
      {{inputs.topic}}
      Depth: {{inputs.depth}}.
  - id: dissent
    subagent: researcher
    prompt: |
      {{inputs.topic}}
      What do critics and sceptics say?
  - id: gap_fill
    subagent: researcher
    depends_on: [research, dissent]
    prompt: |
      {{inputs.topic}}
      Answer up to three questions left open by {{steps.research.output}} and {{steps.dissent.output}}.
  - id: antagonist
    subagent: antagonist
    depends_on: [research, dissent, gap_fill]
    prompt: |
      {{inputs.topic}}
      Argue against {{steps.research.output}}, {{steps.dissent.output}} and {{steps.gap_fill.output}}.
  - id: verify
    subagent: verifier
    depends_on: [research, gap_fill]
    prompt: |
      {{inputs.topic}}
      Check the key claims of {{steps.research.output}} and {{steps.gap_fill.output}}.
  - id: synthesize
    subagent: synthesizer
    depends_on: [antagonist, verify]
    prompt: |
      Use {{steps.research.output}}, {{steps.dissent.output}}, {{steps.gap_fill.output}},
      {{steps.antagonist.output}} and {{steps.verify.output}}. Do not repeat them.
      In one short report, answer this: {{inputs.topic}}
