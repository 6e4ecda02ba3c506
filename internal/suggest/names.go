package suggest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// vocabulary is words that tell what a column is for, separated by spaces.
type vocabulary string

const (
	partitionWords vocabulary = "ds dt pt part partition bizdate biz snapshot 分区"
	calendarWords  vocabulary = "year yr yyyy quarter qtr season month mon mm yyyymm ym week weekday dow doy day dd date ds dt period 年 月 日 周 季"
	yearWords      vocabulary = "year yr yyyy y 年"
	monthWords     vocabulary = "month mon mm m 月"
	dayWords       vocabulary = "day dd d 日"
	hourWords      vocabulary = "hour hr hh h 小时"
	// A row moves from one value of these to another, or they lie far from the day of its load.
	unsettledWords vocabulary = "updated modified last due expires expiry expiration end until valid birth birthday birthdate dob 更新 生日"
	idWords        vocabulary = "id uuid guid key pk sk 编号"
	serialWords    vocabulary = "no nr num number seq line index 号"
	codeWords      vocabulary = "status state type kind code flag level category 状态 类型"
	secretWords    vocabulary = "email mail phone mobile tel ssn passport password passwd secret token iban address addr street ip birth birthday birthdate dob " +
		"salary surname firstname lastname fullname username nickname 姓名 手机 电话 邮箱 身份证 地址 密码 生日"
	personWords vocabulary = "name user login account owner author by assignee manager agent clerk rep employee staff person customer client contact " +
		"member patient doctor driver operator sender recipient buyer seller reviewer approver creator teacher student who 名 人 员 用户 客户"
	personalNameWords vocabulary = "first last full given family middle user customer contact person employee patient"
)

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\p{Lo}+`) })

// wordsOf splits order_id, orderId and "Order ID" alike.
func wordsOf(name string) []string {
	words := wordPattern().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// has allows for scripts that put no space between words.
func (v vocabulary) has(word string) bool {
	return slices.ContainsFunc(strings.Fields(string(v)), func(known string) bool {
		return word == known || known[0] >= 0x80 && strings.Contains(word, known)
	})
}

func (v vocabulary) in(name string) bool { return slices.ContainsFunc(wordsOf(name), v.has) }

func (v vocabulary) ends(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && v.has(words[len(words)-1])
}

// is reports whether the name is one of the words, perhaps after a prefix such as p_.
func (v vocabulary) is(name string) bool {
	words := wordsOf(name)
	return v.ends(name) && (len(words) == 1 || len(words) == 2 && (len(words[0]) == 1 || partitionWords.has(words[0])))
}

func endsIn(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
}

func namesID(name string) bool {
	return idWords.ends(name) || endsIn(name, "key", "userid", "orderid", "itemid", "customerid", "productid")
}

func namesSerial(name string) bool { return serialWords.ends(name) || endsIn(name, "number", "num") }

func namesSecret(name string) bool {
	return secretWords.in(name) || endsIn(name, "name") && personalNameWords.in(name)
}

// namesPerson errs towards yes: it only keeps values out of the file. A customer_type is no customer.
func namesPerson(name string) bool {
	return namesSecret(name) || namesID(name) || endsIn(name, "name") || personWords.in(name) && !codeWords.ends(name)
}

var personalValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@|\d{5}|\d[- .]\d+[- .]\d|[0-9a-fA-F]{8}-|^\p{Lu}[\p{Ll}.]+,? \p{Lu}[\p{Ll}.']`)
})

// looksPersonal reports whether a value could be an address, a phone number, an id or a full name.
func looksPersonal(value string) bool { return personalValue().MatchString(value) }

var simpleName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_]*$`) })
