name: code-review
description: Review code for bugs and for security, then keep only the findings that hold.
inputs:
  - name: target
    default: my uncommitted changes
    description: A file, a folder or the changes to review.
steps:
  - id: bugs
    subagent: code-reviewer
    prompt: Review {{inputs.target}} for wrong results, missed cases and lost errors.
  - id: security
    subagent: code-reviewer
    prompt: Review {{inputs.target}} for security, such as injection, leaked secrets and missing checks.
  - id: verdict
    subagent: code-reviewer
    depends_on: [bugs, security]
    prompt: |
      Check {{steps.bugs.output}} and {{steps.security.output}} against {{inputs.target}}.
      List only the findings that the code bears out, the worst first, each once and with its file and line.
