package cl

import (
	"fmt"
	"regexp"
	"strconv"
)

// A Version is the version of OpenCL, of its language, or of an extension.
type Version struct{ Major, Minor, Patch int }

// AtLeast reports whether v is major.minor or later.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

// String formats the version as "3.0", or as "1.0.2" if it has a patch number.
func (v Version) String() string {
	if v.Patch != 0 {
		return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch)
	}
	return fmt.Sprintf("%d.%d", v.Major, v.Minor)
}

// A NameVersion is an extension, feature, language or built-in kernel with its version.
type NameVersion struct {
	Name    string
	Version Version
}

var versionPattern = regexp.MustCompile(`(\d+)\.(\d+)`)

// parseVersion reads text such as "OpenCL C 1.2 PoCL".
func parseVersion(text string) (v Version) {
	if m := versionPattern.FindStringSubmatch(text); m != nil {
		v.Major, _ = strconv.Atoi(m[1])
		v.Minor, _ = strconv.Atoi(m[2])
	}
	return v
}

// wireNameVersion is a cl_name_version.
type wireNameVersion struct {
	version uint32
	name    [64]byte
}

func (q query) nameVersions() answer[[]NameVersion] {
	return then(list[wireNameVersion](q), func(wire []wireNameVersion) (all []NameVersion) {
		for _, w := range wire {
			v := int(w.version)
			all = append(all, NameVersion{cString(w.name[:]), Version{v >> 22, v >> 12 & 0x3FF, v & 0xFFF}})
		}
		return all
	})
}
