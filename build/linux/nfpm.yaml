# build/package.sh sets the variables, and runs nfpm in the folder that holds the staged tree.
name: drover
version: ${VERSION}
arch: ${ARCH}
section: devel
maintainer: The Drover authors
license: MIT
umask: 0o022
description: |
  A lead agent and its specialist subagents, on your own Ollama
  Drover is a desktop app and a command line in which a lead agent hands work
  to subagents. It is built for one GPU and a small model.
  Ollama is installed separately, or runs on another machine.
depends:
  - ${LIBRARIES}
  - bubblewrap
  - ca-certificates
  - git
recommends:
  - xdg-utils
contents:
  - { src: usr/, dst: /usr, type: tree }
