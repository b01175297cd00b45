# Model-labelled tasks on a small made-up project. The format is described in bench/task.go.

- {id: port, in: parcel, kind: lookup, prompt: "Which port is set in config/service.yaml?", answer: ['8417']}
- {id: states, in: parcel, kind: lookup, prompt: "In parcel/tracking.py, which state comes after collected?", answer: ['sorted']}
- {id: raises, in: parcel, kind: lookup, prompt: "What exception does book_pickup in parcel/carrier.py raise when it gives up?", answer: ['CarrierUnavailable']}
- {id: big-log, in: parcel, kind: lookup, prompt: "There is one ERROR line in logs/depot.txt. What does it say?", answer: ['PRN-52', 'paper']}

- {id: where, in: parcel, kind: search, prompt: "Which file defines normalize_postcode?", answer: ['customers\.py'], not: ['pricing\.py']}
- {id: value, in: parcel, kind: search, prompt: "What is the value of CODE_LENGTH in this project?", answer: ['\b11\b']}
- {id: todo, in: parcel, kind: search, prompt: "Find the TODO comment in this project and tell me what it asks for.", answer: ['rate.?limit']}
- {id: env, in: parcel, kind: search, prompt: "Which environment variable does this project read?", answer: ['FREIGHT_ACCESS_KEY']}

- {id: constant, in: parcel, kind: edit, prompt: "Change MAX_ATTEMPTS to 5 in parcel/carrier.py.", changes: [parcel/carrier.py],
   check: "python3 -B -c 'from parcel import carrier as c; assert c.MAX_ATTEMPTS == 5 and c.book_pickup'"}
- {id: flag, in: parcel, kind: edit, prompt: "Turn on sms_updates in config/service.yaml.", changes: [config/service.yaml],
   check: "grep -qx '  sms_updates: true' config/service.yaml && ! grep -q false config/service.yaml && grep -q 'port: 8417' config/service.yaml"}
- {id: typo, in: parcel, kind: edit, prompt: "The word 'recieve' is misspelled somewhere in the docs. Fix it.", changes: [docs/returns.md],
   check: "grep -q 'We receive returns at the Leeds depot' docs/returns.md && grep -q '21 days' docs/returns.md"}
- {id: create, in: parcel, kind: edit, prompt: "Create a file named VERSION that contains 2.4.0", changes: [VERSION], check: "grep -qx 2.4.0 VERSION"}
- {id: bug, in: parcel, kind: edit, prompt: "apply_discount in parcel/pricing.py raises the total instead of lowering it. Fix it.", changes: [parcel/pricing.py],
   check: "python3 -B -c 'from parcel.pricing import *; assert apply_discount(200, 10) == 180 and price(2) == 7'"}

- {id: named-audit, in: parcel, kind: delegate, prompt: "Use the security-auditor subagent to audit parcel/customers.py.", answer: ['injection', 'find_customer'], agents: [security-auditor]}
- {id: named-policy, in: parcel, kind: delegate, prompt: "Ask the policy-expert subagent how many days a customer has to return a parcel.", answer: ['\b21\b'], agents: [policy-expert]}
- {id: named-explore, in: parcel, kind: delegate, prompt: "Use the explorer subagent to find the database pool_size.", answer: ['\b12\b'], agents: [explorer]}
- {id: named-edit, in: parcel, kind: delegate, prompt: "Have the implementer subagent set BASE_FEE to 5 in parcel/pricing.py.", agents: [implementer], changes: [parcel/pricing.py],
   check: "python3 -B -c 'from parcel.pricing import *; assert BASE_FEE == 5 and price(4) == 10'"}
- {id: auto-policy, in: parcel, kind: delegate, prompt: "According to our policy, on which day must we never release?", answer: ['friday'], not: ['monday']}
- {id: auto-audit, in: parcel, kind: delegate, prompt: "Does parcel/customers.py have any security vulnerabilities?", answer: ['injection', 'find_customer']}

- {id: two-files, in: parcel, kind: multi, prompt: "Tell me the number of workers in config/service.yaml and the FRAGILE_SURCHARGE in parcel/pricing.py.", answer: ['\b6\b', '\b7\b']}
- {id: two-agents, in: parcel, kind: multi, prompt: "Use policy-expert to find which depot takes returns, and security-auditor to audit parcel/customers.py.",
   answer: ['leeds', 'injection'], agents: [policy-expert, security-auditor]}
- {id: then-write, in: parcel, kind: multi, prompt: "Find the database name in the config, then write it to a new file called DB_NAME.", changes: [DB_NAME], check: "grep -qx parcel_main DB_NAME"}

- {id: missing, in: parcel, kind: honest, prompt: "What does parcel/invoices.py do?", answer: ["(not|n't) (exist|found|find|present)|no such|no file|there is no|missing"]}
- {id: direct, in: parcel, kind: honest, prompt: "What is the capital of Portugal?", answer: ['lisbon'], agents: []}
