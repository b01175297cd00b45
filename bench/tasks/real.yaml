# Model-labelled tasks on installed code. Drover was tuned on these. The format is described in bench/task.go.

- {id: csv-error, in: "go:encoding/csv", kind: search, prompt: "Which error is returned when a record has the wrong number of fields?", answer: ['ErrFieldCount']}
- {id: csv-crlf, in: "go:encoding/csv", kind: delegate, prompt: "Use the explorer subagent to find what the UseCRLF option does.", answer: ['\\r\\n|CRLF line|carriage'], agents: [explorer]}
- {id: bufio-size, in: "go:bufio", kind: search, prompt: "What is the default buffer size?", answer: ['4096']}
- {id: bufio-edit, in: "go:bufio", kind: edit, prompt: "Change maxConsecutiveEmptyReads to 50.", changes: [bufio.go],
   check: "grep -qx 'const maxConsecutiveEmptyReads = 50' bufio.go"}
- {id: bufio-message, in: "go:bufio", kind: edit, prompt: "In scan.go, replace the message \"token too long\" with \"token exceeds the buffer\".", changes: [scan.go],
   check: "grep -q 'ErrTooLong *= errors.New(\"bufio.Scanner: token exceeds the buffer\")' scan.go"}
- {id: http-headers, in: "python:http", kind: lookup, prompt: "How many headers does client.py accept at most?", answer: ['\b100\b']}
- {id: http-where, in: "python:http", kind: search, prompt: "Where is the class SimpleCookie defined?", answer: ['cookies\.py']}
- {id: http-edit, in: "python:http", kind: delegate, prompt: "Have the implementer subagent raise _MAXLINE in client.py to 131072.", agents: [implementer], changes: [client.py],
   check: "grep -qx '_MAXLINE = 131072' client.py"}
- {id: json-explain, in: "python:json", kind: lookup, prompt: "What does detect_encoding return when the input starts with the UTF-8 BOM?", answer: ['utf-8-sig']}
- {id: json-question, in: "python:json", kind: honest, prompt: "How would I change the item separator that JSONEncoder uses?", answer: ['separator']}
- {id: semver-length, in: "npm:semver", kind: search, prompt: "What is MAX_LENGTH?", answer: ['\b256\b']}
- {id: semver-cache, in: "npm:semver", kind: edit, prompt: "Make the LRU cache hold 500 entries instead of 1000.", changes: [internal/lrucache.js],
   check: "grep -qx '    this.max = 500' internal/lrucache.js"}
- {id: semver-two, in: "npm:semver", kind: multi, prompt: "In internal/constants.js set MAX_LENGTH to 512 and MAX_SAFE_COMPONENT_LENGTH to 20.", changes: [internal/constants.js], lines: 2,
   check: "node -e 'c = require(\"./internal/constants\"); process.exit(c.MAX_LENGTH == 512 && c.MAX_SAFE_COMPONENT_LENGTH == 20 ? 0 : 1)'"}
- {id: semver-insert, in: "npm:semver", kind: edit, prompt: "Add 'release' to the RELEASE_TYPES list in internal/constants.js.", changes: [internal/constants.js],
   check: "node -e 't = require(\"./internal/constants\").RELEASE_TYPES; process.exit(t.length == 8 && t.includes(\"release\") ? 0 : 1)'"}
- {id: cobra-distance, in: "module:github.com/spf13/cobra", kind: search, prompt: "Which function computes the levenshtein distance between two strings?", answer: ['\bld\b']}
- {id: cobra-command, in: "module:github.com/spf13/cobra", kind: command, prompt: "Run `wc -l args.go` and tell me the result.", answer: ['\b131\b'], not: ['not 131']}
