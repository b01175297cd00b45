package shell

import (
	"regexp"
	"slices"
	"strings"
)

var (
	wrappers = strings.Fields("sudo doas env command builtin exec time timeout nice ionice nohup setsid stdbuf busybox xargs parallel npx")
	shells   = strings.Fields("sh bash dash zsh ksh")
	readers  = strings.Fields("cat head tail grep egrep rg ls find wc sed awk cut tr nl sort uniq diff echo printf cd pwd true test [ tree file stat jq")
	writers  = strings.Fields("rm rmdir mv cp ln mkdir touch tee chmod patch install")

	gitReaders = strings.Fields("diff status log show blame grep ls-files rev-parse shortlog describe cat-file")
	gitWriters = strings.Fields("add am checkout cherry-pick clone commit fetch filter-branch gc init merge mv pull push rebase reset revert rm switch update-ref")

	interpreters   = regexp.MustCompile(`^(python[\d.]*|node|ruby|perl)$`)
	destroysInCode = regexp.MustCompile(`rmtree|rm_rf|rmSync|rmdirSync|\bunlink(Sync)?\(|os\.(remove|rename|replace)\(|shutil\.(move|copy)|` +
		`write_(text|bytes)\(|writeFile|File\.(write|delete)|open\(.*,\s*(mode=)?['"]w[bt+]*['"]`)
)

func isReader(name string, args []string) bool {
	if name == "git" {
		subcommand, _ := gitSubcommand(args)
		return slices.Contains(gitReaders, subcommand)
	}
	return slices.Contains(readers, name) && (name != "sort" || !hasFlag(args, "o", "--output")) &&
		(name != "awk" || !strings.Contains(strings.Join(args, " "), ">"))
}

func (s *script) program(name string, args []string) {
	const mostWords = 64
	s.calls = append(s.calls, append([]string{name}, args[:min(len(args), mostWords)]...))
	s.writes = s.writes || slices.Contains(writers, name) || name == "sed" && hasFlag(args, "i", "--in-place")
	switch {
	case name == "git":
		s.git(gitSubcommand(args))
	case name == "eval":
		s.inner(strings.Join(args, " "))
	case slices.Contains(shells, name):
		s.shell(args)
	case destroys(name, args):
		s.destroys = "It uses " + name + " to delete or overwrite files, which undo cannot restore."
	default:
		s.noteTargets(name, args)
	}
}

func destroys(name string, args []string) bool {
	switch name {
	case "find":
		return hasWord(args, "-delete")
	case "rsync":
		return hasFlag(args, "", "--delete", "--remove-source-files")
	default:
		return interpreters.MatchString(name) && slices.ContainsFunc(args, destroysInCode.MatchString)
	}
}

// shell follows sh -c. A shell that reads its commands from a pipe could run anything.
func (s *script) shell(args []string) {
	operands := operands(args)
	switch {
	case hasFlag(args, "c"):
		for _, operand := range operands {
			s.inner(operand)
		}
	case len(operands) == 0 && !hasFlag(args, "", "--version", "--help"):
		s.destroys = cannotTell
	}
}

// inner parses a command within a command.
func (s *script) inner(command string) {
	const mostInnerCommands = 100
	if s.innerCommands++; s.innerCommands > mostInnerCommands {
		s.destroys = cannotTell
		return
	}
	s.parse(command)
}

func gitSubcommand(args []string) (subcommand string, rest []string) {
	for i := 0; i < len(args); i++ {
		switch {
		case hasWord(args[i:i+1], "-C", "-c", "--git-dir", "--work-tree"):
			i++
		case !strings.HasPrefix(args[i], "-"):
			return args[i], args[i+1:]
		}
	}
	return "", nil
}

func (s *script) git(subcommand string, args []string) {
	if hasWord(args, "--help", "--dry-run") || subcommand == "clean" && hasFlag(args, "n") {
		return
	}
	verb := append(operands(args), "")[0]
	var writes, destroys bool
	switch subcommand {
	case "reset":
		destroys = hasFlag(args, "", "--hard", "--merge")
	case "clean":
		destroys = true
	case "restore":
		writes, destroys = true, !hasFlag(args, "S", "--staged") || hasFlag(args, "W", "--worktree")
	case "checkout", "switch":
		destroys = hasWord(args, "--", ".") || hasFlag(args, "f", "--force", "--discard-changes")
	case "push":
		destroys = hasFlag(args, "fd", "--force", "--delete")
	case "stash":
		writes, destroys = verb != "list" && verb != "show", verb == "drop" || verb == "clear"
	case "branch", "tag":
		writes = verb != "" && !hasFlag(args, "lar", "--list", "--contains", "--merged", "--no-merged", "--points-at", "--sort", "--format")
		destroys = hasFlag(args, "D")
	}
	s.writesGit = s.writesGit || writes || slices.Contains(gitWriters, subcommand)
	if destroys {
		s.destroys = "It uses git " + subcommand + " to discard work, which undo cannot restore."
	}
}

func operands(args []string) []string {
	rest, _ := splitOptions(args)
	return rest
}

// splitOptions returns the operands, and the values of the given options, which are those that take one.
func splitOptions(args []string, valued ...string) (operands, values []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return append(operands, args[i+1:]...), values
		}
		switch value, takesOne := optionValue(args[i], valued); {
		case !strings.HasPrefix(args[i], "-"):
			operands = append(operands, args[i])
		case value != "":
			values = append(values, value)
		case takesOne && i+1 < len(args):
			i++
			values = append(values, args[i])
		}
	}
	return operands, values
}

// optionValue reads --name=value, and -xvalue alone or at the end of a bundle.
func optionValue(arg string, valued []string) (attached string, takesOne bool) {
	if strings.HasPrefix(arg, "--") {
		if name, value, _ := strings.Cut(arg, "="); slices.Contains(valued, name) {
			return value, true
		}
		return "", false
	}
	for i := 1; i < len(arg); i++ {
		if slices.Contains(valued, "-"+arg[i:i+1]) {
			return arg[i+1:], true
		}
	}
	return "", false
}

func hasWord(args []string, words ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
}

// hasFlag looks for any of the short flags, alone or bundled, or a long one that starts with one of those given.
func hasFlag(args []string, short string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if strings.HasPrefix(arg, "--") {
			return slices.ContainsFunc(long, func(flag string) bool { return strings.HasPrefix(arg, flag) })
		}
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, short)
	})
}
