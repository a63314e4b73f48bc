// Package policyfile reads and writes policies as files, one to a file and named after it.
// It may import policy.
package policyfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fleet-enroller/enroller/policy"
)

// largestFile leaves room for comments and UTF-16 around a policy at its limit.
const largestFile = 16 * policy.MaxPolicyBytes

var (
	extensions = []string{".yaml", ".yml", ".json"}
	lineNumber = regexp.MustCompile(`^(?:unmarshal errors: )?line (\d+): `)
)

// File is one policy file. Policy is nil if it could not be read at all.
type File struct {
	Path   string
	ID     string
	Policy *policy.Policy
	Issues []Issue
}

// Issue is an error or a warning, with its place.
type Issue struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Severity string `json:"severity"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message"`
}

func (i Issue) String() string {
	if i.Field != "" {
		i.Message = i.Field + ": " + i.Message
	}
	return fmt.Sprintf("%s:%d: %s: %s", i.File, i.Line, i.Severity, i.Message)
}

// Valid reports whether the file has no errors.
func (f File) Valid() bool {
	return !slices.ContainsFunc(f.Issues, func(i Issue) bool { return i.Severity == "error" })
}

// Find returns the policy files among paths, and under those that are folders. Hidden ones are passed over.
func Find(paths []string) (files []string, err error) {
	for _, root := range paths {
		info, err := os.Stat(root)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s does not exist: give a policy file, or a folder of them", root)
		} else if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, filepath.Clean(root))
			continue
		}
		err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			switch hidden := path != "." && strings.HasPrefix(entry.Name(), "."); {
			case err != nil:
				return err
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
				files = append(files, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", root, err)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Load reads and checks the policies in files and folders.
func Load(paths []string, sources policy.Sources) ([]File, error) {
	found, err := Find(paths)
	if err != nil {
		return nil, err
	}
	files, first := make([]File, len(found)), map[string]string{}
	for i, path := range found {
		f := read(path, sources)
		if other, twice := first[f.ID]; twice {
			f.fail(1, "policy %s is also in %s: rename one of the files", f.ID, other)
		}
		files[i], first[f.ID] = f, cmp.Or(first[f.ID], path)
	}
	return files, nil
}

func (f *File) fail(line int, format string, args ...any) {
	f.Issues = append(f.Issues, Issue{File: f.Path, Line: max(line, 1), Severity: "error", Message: fmt.Sprintf(format, args...)})
}

func read(path string, sources policy.Sources) File {
	f := File{Path: path, ID: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	if f.ID == "" || f.ID == "." || strings.HasPrefix(f.ID, "__") && strings.HasSuffix(f.ID, "__") {
		f.fail(1, "%q cannot be a policy's id: rename the file", f.ID)
	}
	text, err := readText(path)
	if err != nil {
		f.fail(1, "%s", err)
		return f
	}
	value, err := policy.Decode(text)
	doc, isMap := value.(map[string]any)
	switch {
	case err != nil:
		// Decode puts JSON on one line. Spelled as YAML, it fails on the line as typed.
		if _, located := policy.Decode(asYAML(text)); located != nil {
			err = located
		}
		line, cause := 1, err.Error()
		if m := lineNumber.FindStringSubmatch(cause); m != nil {
			line, _ = strconv.Atoi(m[1])
			cause = cause[len(m[0]):]
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); ok && strings.EqualFold(filepath.Ext(path), ".json") {
			line = 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n") // Offset is past the wrong byte
		}
		f.fail(line, "not one YAML or JSON document: %s", cause)
		f.notePasting(text)
	case !isMap:
		f.fail(1, "the file holds no policy: it needs fields such as mode and match")
	default:
		f.parse(doc, text, sources)
	}
	return f
}

// pastingFaults are common in pasted text, and the YAML decoder's errors do not name them.
var pastingFaults = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "this line is a Markdown code fence: delete the fences"},
	{regexp.MustCompile(`(?m)^ *(?:[\w-]+:)?\x{a0}`), "this line has a no-break space: retype it as a plain space"},
	{regexp.MustCompile(`(?m)^ *\t[\t ]*[\w-]+[: ]`), "this line is indented with a tab: use spaces"},
}

func (f *File) notePasting(text string) {
	for _, fault := range pastingFaults {
		if at := fault.pattern.FindStringIndex(text); at != nil {
			f.fail(1+strings.Count(text[:at[0]], "\n"), "%s", fault.advice)
		}
	}
}

// readText gives the same text for UTF-8, with or without a byte order mark, and UTF-16, whatever the line ends.
func readText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return "", fmt.Errorf("the file is over %d MiB, and a policy may be %d KiB: split it", largestFile>>20, policy.MaxPolicyBytes>>10)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	// UTF-16 with no mark shows by the zero byte of its first, ASCII, character.
	var fallback transform.Transformer = encoding.Nop.NewDecoder()
	switch bytes.IndexByte(data, 0) {
	case 0:
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	if plain, marked := bytes.CutPrefix(data, []byte("\uFEFF")); marked {
		data = plain
	} else if data, _, err = transform.Bytes(unicode.BOMOverride(fallback), data); err != nil {
		return "", err
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("the file is not UTF-8 or UTF-16 text: save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimRight(string(data), "\x1a")), nil
}

func (f *File) parse(doc map[string]any, text string, sources policy.Sources) {
	var report policy.Report
	f.Policy, report = policy.Parse(f.ID, doc, sources)
	var root yaml.Node
	_ = yaml.Unmarshal([]byte(asYAML(text)), &root) // without it, issues are on line 1
	for severity, issues := range map[string][]policy.Issue{"error": report.Errors, "warning": report.Warnings} {
		for _, issue := range issues {
			f.Issues = append(f.Issues, Issue{f.Path, lineOf(&root, issue.Typed), severity, issue.Field, issue.Message})
		}
	}
	slices.SortStableFunc(f.Issues, func(a, b Issue) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Severity, b.Severity)) })
}

// asYAML respells JSON, line for line, without the tabs and escapes that YAML refuses.
// It is only for finding lines, since values change. The comment keeps it from being JSON.
func asYAML(text string) string {
	if !json.Valid([]byte(text)) {
		return text
	}
	return strings.NewReplacer("\t", " ", `\\`, `\\`, `\/`, "/", `\ud`, "ud", `\uD`, "uD").Replace(text) + " #"
}

// lineOf follows keys as far as the file has them.
func lineOf(node *yaml.Node, keys []string) int {
	if node.Kind == yaml.DocumentNode {
		node = node.Content[0]
	}
	line := max(node.Line, 1)
	for _, key := range keys {
		if node.Alias != nil {
			node = node.Alias
		}
		index, err := strconv.Atoi(key)
		if node.Kind == yaml.SequenceNode && err != nil && len(node.Content) == 1 {
			node = node.Content[0]
		}
		var next *yaml.Node
		if node.Kind == yaml.SequenceNode && err == nil && index >= 0 && index < len(node.Content) {
			next, line = node.Content[index], node.Content[index].Line
		}
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				next, line = node.Content[i+1], node.Content[i].Line
			}
		}
		if next == nil {
			break
		}
		node = next
	}
	return line
}
