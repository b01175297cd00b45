package shell

import (
	"regexp"
	"slices"
	"strings"
)

// target is a place that a command removes, overwrites or puts something in, as the command spells it.
type target struct {
	word string
	// source is what is put there, if anything. If word is a folder, it goes inside, unless exact is set.
	source string
	exact  bool
	// spares is set if what is there already is kept. shares is set if the source's content is then lost with the target's.
	spares, shares bool
}

var inPlaceFlag = regexp.MustCompile(`^-[0-9a-z]*i`)

// noteTargets records the files that a program destroys and the folders that it moves to.
func (s *script) noteTargets(name string, args []string) {
	switch name {
	case "cd", "pushd":
		s.folders = append(s.folders, append(operands(args), "~")[0])
	case "env":
		_, folders := splitOptions(args, "-C", "--chdir")
		s.folders = append(s.folders, folders...)
	case "cp", "mv", "ln", "install", "rsync":
		s.targets = append(s.targets, transfers(name, args)...)
	default:
		for _, word := range overwritten(name, args) {
			s.targets = append(s.targets, target{word: word})
		}
	}
}

func overwritten(name string, args []string) (words []string) {
	switch {
	case slices.Contains([]string{"rm", "unlink", "rimraf", "shred", "truncate"}, name),
		(name == "tee" || name == "sponge") && !hasFlag(args, "a", "--append"):
		return operands(args)
	case name == "sed" && hasFlag(args, "i", "--in-place"):
		return afterProgram(args, "-e", "-f", "--expression", "--file")
	case (name == "perl" || name == "ruby") && slices.ContainsFunc(args, inPlaceFlag.MatchString):
		return afterProgram(args, "-e", "-E")
	case (name == "awk" || name == "gawk") && hasWord(args, "inplace"):
		return afterProgram(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "inplace" }), "-f")
	case name == "sort" || name == "curl":
		_, words = splitOptions(args, "-o", "--output")
	case name == "dd":
		for _, arg := range args {
			if word, isOutput := strings.CutPrefix(arg, "of="); isOutput {
				words = append(words, word)
			}
		}
	case name == "tar" && len(args) > 0 && !hasFlag(args, "kO", "--keep-old-files", "--skip-old-files", "--to-stdout") &&
		hasFlag(append([]string{"-" + strings.TrimPrefix(args[0], "-")}, args[1:]...), "x", "--extract"): // Its first flags need no dash.
		return unpackedInto(args, "-C", "--directory")
	case name == "unzip" && hasFlag(args, "o"):
		return unpackedInto(args, "-d")
	}
	return words
}

// afterProgram returns the files of a tool whose first operand is its program, unless one of the options gives that.
func afterProgram(args []string, options ...string) []string {
	files, programs := splitOptions(args, options...)
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" }) // as in BSD's sed -i ''
	if len(programs) == 0 && len(files) > 0 {
		return files[1:]
	}
	return files
}

func unpackedInto(args []string, options ...string) []string {
	if _, folders := splitOptions(args, options...); len(folders) > 0 {
		return folders
	}
	return []string{"."}
}

func transfers(name string, args []string) (targets []target) {
	sources, destinations := splitOptions(args, "-t", "--target-directory")
	switch {
	case name == "rsync": // Its options may follow the destination, and too many take values to tell them from it.
		if sources = operands(args); len(sources) == 0 {
			return nil
		}
		destinations = sources[1:]
	case len(destinations) > 0:
	case len(sources) > 1:
		sources, destinations = sources[:len(sources)-1], sources[len(sources)-1:]
	case name != "ln" && len(sources) == 1 && strings.ContainsAny(sources[0], "*?[{"+computed):
		return []target{{word: sources[0]}} // One word may become both.
	}
	spares := name != "rsync" && hasFlag(args, "n", "--no-clobber")
	if name == "ln" {
		spares = !hasFlag(args, "f", "--force")
	}
	for _, destination := range destinations {
		for _, source := range sources {
			exact := hasFlag(args, "T", "--no-target-directory", "--parents") || name == "rsync" && strings.HasSuffix(source, "/")
			targets = append(targets, target{destination, source, exact, spares, name == "mv" || name == "ln"})
		}
	}
	return targets
}

// isKept is false of the places whose content the sandbox discards.
func (t target) isKept() bool {
	return !strings.HasPrefix(t.word, "/dev/") && !strings.HasPrefix(t.word, "/tmp/")
}
