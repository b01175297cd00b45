package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"drover/backend/workspace"
)

// script is what can be told about a command by reading it. That decides what to ask for; the sandbox enforces it.
type script struct {
	// destroys says how it may destroy what undo cannot restore, whatever the workspace holds.
	destroys string
	// targets may destroy work, depending on what is there. folders are those that it changes to.
	targets   []target
	folders   []string
	writesGit bool
	// writes is set if it plainly writes files, and onlyReads if it plainly does nothing but read them.
	writes, onlyReads bool
	hidesErrors       bool
	// forks is set if it starts anything with &, and endsInFork if that is the last thing that it does.
	forks, endsInFork bool
	// calls holds each program that it may start, with its arguments.
	calls         [][]string
	words         []string
	innerCommands int
}

// computed stands for each part of a word that is only known when the command runs.
const computed = "\x00"

const cannotTell = "Drover cannot tell what it runs."

func examine(command string) script {
	s := script{onlyReads: true}
	s.parse(command)
	s.onlyReads = s.onlyReads && !s.writes && !s.writesGit && s.destroys == "" && !slices.ContainsFunc(s.targets, target.isKept)
	return s
}

func (s *script) parse(command string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(command, computed, "$_")), "")
	if err != nil {
		s.destroys = cannotTell
		return
	}
	if s.innerCommands == 0 && len(file.Stmts) > 0 {
		s.endsInFork = file.Stmts[len(file.Stmts)-1].Background
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			s.statement(node)
		case *syntax.Redirect:
			s.redirect(node)
		}
	}
}

func (s *script) statement(statement *syntax.Stmt) {
	s.forks = s.forks || statement.Background
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 {
		return
	}
	var words []string
	for _, word := range call.Args {
		words = append(words, spell(word.Parts))
	}
	s.words = append(s.words, words...)
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil && interpreters.MatchString(path.Base(words[0])) {
			words = append(words, spell(redirect.Hdoc.Parts)) // It is the program, as much as one given with -c.
		}
	}
	s.call(words)
}

func (s *script) redirect(redirect *syntax.Redirect) {
	word := spell(redirect.Word.Parts)
	if truncates(redirect.Op, word) {
		s.targets = append(s.targets, target{word: word})
	}
	switch redirect.Op {
	case syntax.RdrIn:
		s.words = append(s.words, word)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrInOut, syntax.RdrAll, syntax.AppAll:
		s.words = append(s.words, word)
		s.writes = s.writes || target{word: word}.isKept()
		s.hidesErrors = s.hidesErrors || redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll || isStderr(redirect)
	case syntax.DplOut:
		s.hidesErrors = s.hidesErrors || isStderr(redirect)
	default:
	}
}

func truncates(op syntax.RedirOperator, word string) bool {
	isDescriptor := strings.Trim(word, "0123456789-") == ""
	return op == syntax.RdrOut || op == syntax.RdrClob || op == syntax.RdrAll || op == syntax.RdrInOut || op == syntax.DplOut && !isDescriptor
}

func isStderr(redirect *syntax.Redirect) bool { return redirect.N != nil && redirect.N.Value == "2" }

// spell writes a word without its quotes.
func spell(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(spell(part.Parts))
		case *syntax.ProcSubst:
			word.WriteString("/dev/fd/63")
		case *syntax.ParamExp:
			if part.Param != nil && part.Param.Value == "HOME" {
				word.WriteString("~")
			} else {
				word.WriteString(computed)
			}
		default:
			word.WriteString(computed)
		}
	}
	return word.String()
}

// call judges a program with its arguments. Any word after a wrapper such as xargs may be the program that it starts.
func (s *script) call(words []string) {
	name := path.Base(words[0])
	if strings.Contains(name, computed) {
		s.destroys = cannotTell
	}
	wraps := slices.Contains(wrappers, name) || name == "find" && hasWord(words, "-exec", "-execdir", "-ok", "-okdir")
	s.onlyReads = s.onlyReads && !wraps && isReader(name, words[1:])
	s.program(name, words[1:])
	if !wraps {
		return
	}
	isFed, earlier := hasWord(words, "xargs", "find", "parallel"), len(s.targets)
	if isFed {
		words = append(slices.Clip(words), computed)
	}
	for i := 1; i < len(words); i++ {
		s.program(path.Base(words[i]), words[i+1:])
	}
	// Any word may be a placeholder for what the program is fed.
	if isFed && slices.ContainsFunc(s.targets[earlier:], func(t target) bool { return !strings.HasPrefix(t.word, "/dev/") }) {
		s.destroys = cannotTellTargets
	}
}

// secretsNamed returns the secret files of the workspace that the command mentions, as in cat .env or git show HEAD:.env.
func (s script) secretsNamed(ws *workspace.Workspace) (secrets []workspace.Path) {
	for _, word := range s.words {
		_, inRevision, isRevision := strings.Cut(word, ":")
		if isRevision = isRevision && slices.Contains(s.words, "git") && !strings.Contains(word, " "); isRevision {
			word = inRevision
		}
		path, err := ws.Resolve(word)
		if err == nil && path.Secret && path.Inside && !path.IsFolder() && (isRevision || path.Exists()) && !slices.Contains(secrets, path) {
			secrets = append(secrets, path)
		}
	}
	return secrets
}

// reachesOutside reports whether the command names a place of the user's that the sandbox replaces with an empty one.
func (s script) reachesOutside(ws *workspace.Workspace) bool {
	home, _ := ws.Resolve("~")
	return slices.ContainsFunc(s.words, func(word string) bool {
		path, err := ws.Resolve(word)
		return err == nil && !path.Inside && (strings.HasPrefix(word, "..") || strings.HasPrefix(word, "~") ||
			workspace.Contains(home.Abs, word) || workspace.Contains("/tmp", word))
	})
}
