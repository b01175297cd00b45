# Model-labelled tasks on installed code, set aside: score on them, but do not tune to their failures.
# The format is described in bench/task.go.

- {id: tar-block, in: "go:archive/tar", kind: search, prompt: "How many bytes is a block in a tar stream?", answer: ['\b512\b']}
- {id: tar-error, in: "go:archive/tar", kind: delegate, prompt: "Ask the explorer subagent what the text of ErrWriteAfterClose is.", answer: ['write after close'], agents: [explorer]}
- {id: flag-help, in: "go:flag", kind: lookup, prompt: "In flag.go, when is ErrHelp returned?", answer: ['-h\b|-help']}
- {id: flag-edit, in: "go:flag", kind: edit, prompt: "Change the message of errRange to \"number out of range\".", changes: [flag.go],
   check: "grep -qx 'var errRange = errors.New(\"number out of range\")' flag.go"}
- {id: logging-level, in: "python:logging", kind: search, prompt: "What number does the WARNING level have?", answer: ['\b30\b']}
- {id: logging-port, in: "python:logging", kind: search, prompt: "Which port does logging over TCP use by default?", answer: ['9020']}
- {id: logging-edit, in: "python:logging", kind: edit, prompt: "Turn off raiseExceptions.", changes: [__init__.py],
   check: "grep -qx 'raiseExceptions = False' __init__.py"}
- {id: logging-missing, in: "python:logging", kind: honest, prompt: "Summarize filters.py", answer: ["(not|n't) (exist|found|find)|no such|there is no"]}
- {id: urllib-where, in: "python:urllib", kind: search, prompt: "Which file has the code that parses robots.txt?", answer: ['robotparser\.py']}
- {id: urllib-edit, in: "python:urllib", kind: delegate, prompt: "Use the implementer subagent to lower max_redirections to 5.", agents: [implementer], changes: [request.py],
   check: "grep -qx '    max_redirections = 5' request.py"}
- {id: ms-year, in: "npm:ms", kind: lookup, prompt: "How many days does index.js count in a year?", answer: ['365\.25']}
- {id: which-env, in: "npm:which", kind: search, prompt: "Which environment variables does this package read?", answer: ['PATHEXT']}
- {id: bolt-key, in: "module:go.etcd.io/bbolt", kind: search, prompt: "What is the maximum length of a key?", answer: ['32,?768']}
- {id: bolt-two, in: "module:go.etcd.io/bbolt", kind: multi, prompt: "Tell me the values of DefaultFillPercent and flockRetryTimeout.", answer: ['0\.5|50 ?%', '50 ?(\* ?time\.)?m']}
- {id: bolt-edit, in: "module:go.etcd.io/bbolt", kind: edit, prompt: "The default batch delay should be 20 milliseconds, not 10. Please update it.", changes: [internal/common/types.go],
   check: "grep -qE 'DefaultMaxBatchDelay += 20 \\* time.Millisecond' internal/common/types.go"}
- {id: bolt-create, in: "module:go.etcd.io/bbolt", kind: edit, prompt: "Create notes/todo.txt with the text: check the freelist", changes: [notes/todo.txt],
   check: "grep -qix 'check the freelist' notes/todo.txt"}
