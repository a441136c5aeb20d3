package edgelist

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var separatorNames = map[rune]string{'\t': "tab", ' ': "space", ',': "comma", ';': "semicolon"}

var (
	excelHint     = regexp.MustCompile(`^"?(?i:sep)=(.)"?[,;\t]*$`)
	quoted        = regexp.MustCompile(`"[^"]*"`)
	paddedComma   = regexp.MustCompile(`\s*([,;])\s*`)
	spacedNumbers = regexp.MustCompile(`^\d+ +\d+(\s|$)`)
)

// parseSeparator takes a separator's name, or the character itself.
func parseSeparator(text string) (rune, error) {
	for separator, name := range separatorNames {
		if text == name {
			return separator, nil
		}
	}
	if text == `\t` {
		return '\t', nil
	}
	if utf8.RuneCountInString(text) != 1 || strings.ContainsAny(text, "\"\r\n\uFFFD") {
		return 0, fmt.Errorf("%q cannot be a separator; pass -separator tab, space, comma, semicolon or one character", text)
	}
	return []rune(text)[0], nil
}

func separatorName(separator rune) string {
	if name, known := separatorNames[separator]; known {
		return name
	}
	return fmt.Sprintf("%q", separator)
}

// findSeparator picks what most lines have outside their quotes. Names in a file with tabs may hold
// commas, and names in a file with commas may hold spaces, so it tries them in that order.
func findSeparator(lines []string) (rune, error) {
	var bare []string
	for _, line := range lines {
		line = quoted.ReplaceAllString(line, "name")
		line = paddedComma.ReplaceAllString(line, "$1")
		line, _, _ = strings.Cut(line, " # ")
		if line != "" {
			bare = append(bare, strings.TrimSpace(line))
		}
	}
	most := func(holds func(line string) bool) bool {
		count := 0
		for _, line := range bare {
			if holds(line) {
				count++
			}
		}
		return 2*count >= len(bare)
	}
	mostHave := func(separator string) bool {
		return most(func(line string) bool { return strings.Contains(line, separator) })
	}
	commas, semicolons := mostHave(","), mostHave(";")
	switch {
	case most(spacedNumbers.MatchString): // whatever parts the later columns
		return ' ', nil
	case mostHave("\t"):
		return '\t', nil
	case commas && semicolons:
		return commaOrSemicolon(bare)
	case commas:
		return ',', nil
	case semicolons:
		return ';', nil
	}
	return ' ', nil
}

// commaOrSemicolon decides by the first line that has only one of the two, which a header often is.
func commaOrSemicolon(lines []string) (rune, error) {
	for _, line := range lines {
		comma, semicolon := strings.Contains(line, ","), strings.Contains(line, ";")
		switch {
		case comma && !semicolon:
			return ',', nil
		case semicolon && !comma:
			return ';', nil
		}
	}
	return 0, errors.New("its lines have both commas and semicolons; pass -separator comma or -separator semicolon")
}
