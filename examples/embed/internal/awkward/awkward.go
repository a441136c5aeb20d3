// Package awkward has texts that tokenizers get wrong, for tests and the benchmark.
package awkward

import "strings"

// Texts is text as people paste it.
var Texts = []string{
	"The cat sat on the mat.",
	"  leading and trailing space  ",
	" ",
	"tabs\tand\nnew\r\nlines\vand\fother\u0085breaks\u2028and\u2029paragraphs",
	"\uFEFFa byte order mark, a N\x00UL, a zero\u200Bwidth space and a re\uFFFDplacement",
	"soft hy\u00ADphens, no\u00A0break\u202Fspaces, \u202Eturned\u202C and \uE000private",
	"Crème brûlée, naïve façade, Ångström",
	"Cre\u0300me bru\u0302le\u0301e, Z\u0351\u036B\u0343a\u0321l\u0334go",
	"İstanbul ıslak STRAẞE straße ǅ ﬁne",
	"ΟΔΥΣΣΕΥΣ Οδυσσεύς",
	"Съешь же ещё этих мягких французских булок",
	"日本語のテキスト、がぎぐ。中文字符\uF900 ＦＵＬＬ ｶﾀｶﾅ",
	"한국어 문장입니다",
	"مَرْحَبًا بالعالم שָׁלוֹם नमस्ते दुनिया สวัสดีครับ Tiếng Việt",
	"emoji 😀 👩\u200D👩\u200D👧 ❤\uFE0F 🇩🇪 🫠 in👍🏽side",
	"“Quotes” — dashes… it's $5.99 + 10% <b>x^2</b> a_b@c.de ¿qué? ½ ™ ∑",
	"[CLS] literal[SEP]tokens [MASK]. [mask] [ SEP ] [UNK][PAD] [SE\u200BP] ##ing",
	strings.Repeat("a", 100) + " " + strings.Repeat("b", 101) + " end",
	strings.Repeat("д", 60) + " " + strings.Repeat("é", 100) + " " + strings.Repeat("한", 34),
	strings.Repeat("A text that is too long is cut, even in mid-word: unbelievableness. ", 60),
}
