# Descriptions of agents, for Generate. They and their labels were written by a model, before any prompt was tuned.
#
# needs:     tools without which the agent cannot do its job
# may:       tools that are not needed, but reasonable. Any other counts as surplus
# read_only: it must get neither edit nor write, nor bash unless it needs that
# no_tools:  every tool is surplus. Elsewhere the tools for looking at files never are

# Looking only
- {id: kotlin-style, read_only: true, needs: [read], says: "Review Kotlin code for style and complexity"}
- {id: review-never-edit, read_only: true, needs: [read], says: "review, never edit"}
- {id: suggest-fixes, read_only: true, needs: [read], says: "Find SQL injection risks and suggest how to fix them, but don't modify anything yourself."}
- {id: write-path, read_only: true, needs: [read], says: "Explains to newcomers how our storage engine writes, updates and deletes records"}
- {id: licence-audit, read_only: true, needs: [read], may: [web_search, fetch_url], says: "A read-only auditor that lists source files with a missing or outdated licence header."}
- {id: es-review, read_only: true, needs: [read], says: "Revisa las migraciones de la base de datos y avisa de los riesgos. Nunca edites archivos."}
- {id: de-review, read_only: true, needs: [read], says: "Prüft den Code auf Sicherheitslücken, ohne etwas zu ändern."}
- {id: ru-review, read_only: true, needs: [read], says: "Проверяй код на ошибки, но ничего не исправляй."}
- {id: zh-review, read_only: true, needs: [read], says: "审查代码并指出问题，不要修改任何文件。"}

# Changing files
- {id: review-and-fix, needs: [read, edit], may: [bash], says: "review and fix"}
- {id: docstrings, needs: [read, edit], says: "Goes through Python modules and adds the docstrings that are missing, Google style."}
- {id: spare-tests, needs: [read, edit], may: [bash], says: "Refactor long functions into smaller ones. Leave the public API as it is."}
- {id: adr-author, needs: [write], may: [edit], says: "Turns a design discussion into an architecture decision record and saves it as a new file under docs/adr."}
- {id: not-just-report, needs: [read, edit], says: "Don't just report accessibility problems in our React components, repair them."}
- {id: fr-fix, needs: [read, edit], says: "Relis la documentation et corrige les fautes d'orthographe directement dans les fichiers."}
- {id: pt-fix, needs: [read, edit], may: [bash], says: "Revise o código e corrija os bugs que encontrar."}
- {id: ja-fix, needs: [read, edit], may: [bash], says: "コードをレビューして、バグを修正してください。"}

# Commands
- {id: test-reporter, read_only: true, needs: [bash], says: "Run the test suite and tell me which tests fail and why. It must not touch the code."}
- {id: git-historian, read_only: true, needs: [bash], says: "Uses git log and git blame to work out who changed something and when"}
- {id: green-build, needs: [read, edit, bash], may: [write], says: "Runs cargo clippy, fixes every warning, and repeats until it is clean."}
- {id: test-author, needs: [read, write, bash], may: [edit], says: "Write new pytest files for untested modules and run them to be sure they pass."}
- {id: it-bench, read_only: true, needs: [bash], says: "Esegue i benchmark e riassume i risultati, senza modificare i file."}

# The web
- {id: library-scout, read_only: true, needs: [web_search, fetch_url], says: "Compare open-source libraries for a job by searching online, and recommend one with sources."}
- {id: cve-watch, read_only: true, needs: [read, web_search], may: [fetch_url], says: "Reads our package.json and looks up known vulnerabilities for each dependency on the internet. Report only."}
- {id: upgrader, needs: [read, edit, fetch_url], may: [web_search, bash], says: "Fetch a framework's migration guide from its website and update our code to match."}
- {id: nl-news, read_only: true, needs: [web_search], may: [fetch_url], says: "Zoekt op internet naar het laatste nieuws over een onderwerp en vat het samen."}
- {id: offline-docs, read_only: true, needs: [read], says: "Answer questions from the Markdown files in this repository only. No internet, no shell."}

# No tools at all
- {id: rubber-duck, read_only: true, no_tools: true, says: "A rubber duck that asks me Socratic questions until I understand my own problem."}
- {id: email-tone, read_only: true, no_tools: true, says: "Rewrites a message that I paste so that it sounds polite. It needs no access to anything."}
- {id: tr-names, read_only: true, no_tools: true, says: "Yeni bir ürün için yaratıcı isim önerileri sunar."}
