package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

// progress is a bar on standard error. Off a terminal it is silent, or with lines, prints each change.
type progress struct {
	w        io.Writer
	label    string
	terminal bool
	lines    bool
	last     string
}

func newProgress(cmd *cobra.Command, label string, lines bool) *progress {
	return &progress{w: cmd.ErrOrStderr(), label: label, terminal: isTerminal(cmd.ErrOrStderr()) && setting(cmd, "TERM") != "dumb", lines: lines}
}

func (p *progress) show(done, total int, note string) {
	const width = 24
	filled := width * done / max(total, 1)
	line := strings.TrimSpace(fmt.Sprintf("%s [%s%s] %d/%d %s", p.label, strings.Repeat("#", filled), strings.Repeat("-", width-filled), done, total, printable(note)))
	switch {
	case line == p.last:
	case p.terminal:
		fmt.Fprint(p.w, "\r\x1b[K", line)
	case p.lines:
		fmt.Fprintln(p.w, line)
	}
	p.last = line
}

func (p *progress) clear() {
	if p.terminal && p.last != "" {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
