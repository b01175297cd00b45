package shell

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

// newCheckout has a file in each state that git knows.
func newCheckout(t *testing.T) bench {
	b := newBench(t, policy.Auto, tooltest.Files{
		".gitignore": "build/\n*.o\ndist/\n*.db\n", "dev.db": "1", "clean.py": "1", "edited.py": "1", "unwatched.py": "1", "src/clean.go": "1", "src/edited.go": "1", "lib/a.go": "1",
	})
	b.Commit()
	b.Write(tooltest.Files{"dist/kept.js": "1", "staged.py": "1"})
	b.Git("add", "-f", "dist/kept.js", "staged.py")
	b.Git("update-index", "--assume-unchanged", "unwatched.py")
	b.Write(tooltest.Files{
		"edited.py": "22", "unwatched.py": "22", "src/edited.go": "22", "dist/kept.js": "22", "new.py": "1", "[id] é.tsx": "1", "-dash": "1",
		"build/out": "1", "build/edited.go": "1", "a.o": "1", "nested/work.py": "1",
	})
	b.Git("init", "-q", "nested")
	require.NoError(t, os.Symlink("new.py", b.Path("link.o")))
	return b
}

func TestAutoAsksBeforeACommandDestroysWhatGitCannotGiveBack(t *testing.T) {
	b := newCheckout(t)
	for _, command := range []string{
		"rm dev.db", "rm new.py", "rm -f clean.py edited.py", "unlink new.py", "rm unwatched.py", "rm dist/kept.js", "rm nested/work.py", "rm '[id] é.tsx'",
		"rm -- -dash", "rm *.py", "rm " + b.Path("new.py"), "cd src && rm edited.go", "cd src; rm ../new.py", "env -C src rm edited.go",
		": > edited.py", "echo x >| new.py", "make &> new.py", "make >& new.py", "make 2> new.py", "> new.py", "{ ls; } > new.py", "echo x > link.o",
		"cat > new.py <<EOF\nx\nEOF", "ls | tee new.py", "sort -o new.py clean.py", "truncate -s0 new.py", "dd if=clean.py of=new.py",
		"mv clean.py new.py", "cp clean.py edited.py", "cp build/edited.go src", "cp build/*.go src/", "cp -t src build/edited.go", "cp -r build/. src",
		"install -m 644 clean.py new.py", "ln -sf clean.py new.py", "rsync -a build/ src", "rsync -a --delete a/ b/", "tar xzf a.tgz", "unzip -o a.zip -d src",
		"mv new.py /tmp/", "mv new.py ..", "mv new.py other.py && rm other.py", "mv new.py build/ && rm -r build",
		"sed -i s/1/2/ edited.py", "sed -i '' -e s/1/2/ new.py", "sed --in-place=.bak s/1/2/ new.py", "perl -pi -e s/1/2/ new.py", "awk -i inplace '{print}' new.py",
		"rm -rf src", "rm -r lib", "rm -r dist", "rm -r nested", "rm -rf .", "rm -rf ..", "/bin/rm --recursive src", `\rm -r src`, `"rm" '-r' src`,
		"echo $(rm new.py)", "if true; then rm new.py; fi", "sudo env A=1 nice rm new.py", `bash -lc "sh -c 'rm new.py'"`, "eval 'rm new.py'",
	} {
		assert.Contains(t, tooltest.Kinds(b.plan(command)), policy.DestructiveCommand, command)
	}
}

func TestAutoAsksWhenTheCommandLineDoesNotShowWhatIsDestroyed(t *testing.T) {
	b := newCheckout(t)
	for _, command := range []string{
		"rm $(ls)", `echo x > "$f"`, `cp "$f" src`, "rm {new,clean}.py", "mv {clean,new}.py", `cd "$d" && rm a.o`, "rm [!c]*.py",
		`for f in *.py; do sed -i s/1/2/ "$f"; done`, "ls | xargs rm", "ls | xargs sed -i s/1/2/", "ls | xargs -I% sh -c ': > %'",
		"find . -name '*.go' -delete", `find . -exec rm {} \;`, "echo 'rm -r src' | sh", "$TOOL src", "rm -r 'unclosed", strings.Repeat("eval ", 200) + "ls",
		`python3 -c "import shutil; shutil.rmtree('src')"`, "python3 - <<'EOF'\nopen('new.py', 'w')\nEOF",
		"git reset --hard", "git -C sub reset --hard HEAD~", "git clean -fdx", "git checkout -- .", "git restore a.go",
		"git stash drop", "git branch -D old", "git push --force",
	} {
		assert.Contains(t, tooltest.Kinds(b.plan(command)), policy.DestructiveCommand, command)
	}
}

func TestACommandThatLosesNoWorkIsNotTakenForDestructive(t *testing.T) {
	b := newCheckout(t)
	for _, command := range []string{
		"echo x > fresh.py", "echo x >> new.py", "ls | tee -a new.py", "ls > t.txt && rm t.txt", "cp new.py copy.py", "cp new.py src", "cp *.py lib/",
		"mv new.py renamed.py", "mv new.py src/", "cp -n clean.py new.py", "cp new.py /tmp/", "ln -s new.py alias", "sed s/1/2/ new.py",
		"rm a.o", "rm -f a*.o", "rm -rf build", "rm -rf build/*", "rm -rf missing", "make > build/out", "cd build && rm out", "tar xf a.tar -C build", "tar cf b.tar src",
		"rm clean.py", "rm staged.py", ": > src/clean.go", "sed -i 's/x{2}/$/' clean.py", `sed -i -e "s/$A/b/" clean.py`, "cp new.py clean.py",
		"make >/dev/null 2>&1", "echo x >&2", "make > /tmp/log", "make | tee >(wc -l)", "ls | xargs cat 2>/dev/null",
		"go test ./...", "echo 'rm -rf src'", "grep -r 'rm -rf' .", "git diff", "git clean -n", "git restore --staged a.go", "git checkout -b new",
		"find . -name '*.go' | xargs grep -r x", "bash build.sh", "git commit -m 'rm -r the old code'", "timeout 5 make",
		"for f in *.go; do gofmt -l $f; done", `sh -c "echo $X"`, `python3 -c "print(open('new.py').read())"`, `cd "$d" && make`,
	} {
		plan := b.plan(command)
		assert.NotContains(t, tooltest.Kinds(plan), policy.DestructiveCommand, "%s: %s", command, plan.Reason)
	}
}

func TestOutsideARepositoryEveryExistingFileIsWork(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{"shop/tax.py": "1", "shop/cart.py": "1"})
	plan := b.plan("rm shop/tax.py; : > shop/cart.py")
	assert.Equal(t, policy.NeedsApproval, b.Verdict(plan))
	assert.Contains(t, plan.Reason, "shop/cart.py and 1 more")
	b.succeeds("echo 2 >> shop/tax.py; echo 1 > shop/new.py")
}

func TestASubfolderOfARepositoryIsJudgedByThatRepository(t *testing.T) {
	b := newCheckout(t)
	b.Env.Workspace, _ = workspace.Open(b.Path("src"))
	assert.Equal(t, policy.Allow, b.Verdict(b.plan("rm clean.go")))
	assert.Equal(t, policy.NeedsApproval, b.Verdict(b.plan("rm edited.go")))
}

func TestAProjectIsNotBuildOutputBecauseARepositoryAroundItIgnoresIt(t *testing.T) {
	b := newCheckout(t)
	b.Git("init", "-q", "build/clone")
	assert.Equal(t, policy.NeedsApproval, b.Verdict(b.plan("rm -rf build/clone")))
	b.Env.Workspace, _ = workspace.Open(b.Path("build"))
	assert.Equal(t, policy.NeedsApproval, b.Verdict(b.plan("rm out")))
}

func TestInAskTheWritableRerunSaysWhatWouldBeLost(t *testing.T) {
	b := newBench(t, policy.Ask, tooltest.Files{"a.py": "1"})
	rerun := b.unasked("rm a.py").Rerun
	require.NotNil(t, rerun)
	assert.Equal(t, []policy.Kind{policy.DestructiveCommand}, tooltest.Kinds(*rerun))
	assert.Contains(t, rerun.Reason, "a.py")
}
