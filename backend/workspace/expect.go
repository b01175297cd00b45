package workspace

// Expect adds to what the watched work is known to name: a command's words, and whole paths.
func (x *Watch) Expect(script string, paths ...string) {
	disk.Lock()
	defer disk.Unlock()
	x.words = append(append(x.words, wordsOf(script)...), paths...)
}
