package record

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unsafe"
)

// CheckLayout returns an error unless layout is one of Go's that holds a whole date.
func CheckLayout(layout string) error {
	day := time.Date(2019, 7, 28, 0, 0, 0, 0, time.UTC)
	if t, err := time.Parse(layout, day.Format(layout)); err != nil || !t.Equal(day) {
		return fmt.Errorf(`DateLayout(%q) needs a year, month and day, written as Go writes 2 January 2006: "2/1/2006" is day first, "1/2/2006" month first`, layout)
	}
	return nil
}

func (s *Syntax) parseTime(text string, p unsafe.Pointer) (err error) {
	*(*time.Time)(p), err = s.Time(text, cmp.Or(s.Zone, time.UTC))
	return err
}

func appendTime(dst []byte, p unsafe.Pointer) ([]byte, error) {
	t := *(*time.Time)(p)
	if _, offset := t.Zone(); offset%60 != 0 { // the format has no seconds in its offset
		t = t.UTC()
	}
	return t.AppendText(dst)
}

// Time parses a date with an optional time of day and zone, in DateLayout or in any common
// spelling that cannot be misread.
func (s *Syntax) Time(text string, zone *time.Location) (time.Time, error) {
	if seconds, ok := s.isoClock(text); ok {
		return OnClock(time.Unix(seconds, 0), zone), nil
	}
	text = strings.TrimSpace(text)
	if s.DateLayout != "" {
		if t, err := time.ParseInLocation(s.DateLayout, text, zone); err == nil {
			if !strings.Contains(s.DateLayout, "07") && !strings.Contains(s.DateLayout, "MST") { // it has no zone
				wall, _ := time.Parse(s.DateLayout, text)
				t = OnClock(wall, zone)
			}
			return t, nil
		}
	}
	dayText, clockText := cutClock(text)
	d, err := s.day(dayText)
	if err != nil {
		return time.Time{}, err
	}
	c, ok := clock{zone: zone}, true
	if clockText != "" {
		c, ok = parseClock(clockText, zone)
	}
	if !ok {
		return time.Time{}, fmt.Errorf("%.60q is not a time such as 2019-07-28 20:29:00+08:00; give its DateLayout", text)
	}
	return OnClock(time.Date(d.year, time.Month(d.month), d.day, c.hour, c.minute, c.second, c.nano, time.UTC), c.zone), nil
}

// OnClock returns the first time at which the zone's clocks show what wall does in UTC. A time that
// the clocks skip is read as if they had not yet been changed. That is Java's rule, and so Spark's;
// time.Date chooses by which side of Greenwich the zone is on.
func OnClock(wall time.Time, zone *time.Location) time.Time {
	if zone == time.UTC {
		return wall.UTC()
	}
	earlier := func(seconds int) (t time.Time, offset int) {
		t = wall.Add(-time.Duration(seconds) * time.Second).In(zone)
		_, offset = t.Zone()
		return t, offset
	}
	_, before := earlier(24 * 60 * 60)
	t, after := earlier(before)
	if after != before {
		if changed, offset := earlier(after); offset == after {
			return changed
		}
	}
	return t
}

// ISODay returns the days since 1970 of a date such as 2019-07-28. It is a short way to what Time
// gives for the commonest spelling, and reports false for any other.
func (s *Syntax) ISODay(text string) (days int64, ok bool) {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' || s.DateLayout != "" {
		return 0, false
	}
	century, year, month, day := TwoDigits(text, 0), TwoDigits(text, 2), TwoDigits(text, 5), TwoDigits(text, 8)
	if century < 0 || year < 0 {
		return 0, false
	}
	return EpochDay(100*century+year, month, day)
}

// EpochDay returns the days since 1970 of a valid date from the year 100 on.
func EpochDay(year, month, day int) (days int64, ok bool) {
	if year < 100 || !(date{year, month, day}).valid() {
		return 0, false
	}
	// In years that start in March, the leap day comes last.
	if month < 3 {
		year, month = year-1, month+12
	}
	const epoch = 719469
	return int64(365*year + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + day - epoch), true
}

// isoClock is like ISODay for the seconds of a time such as 2019-07-28 20:29:00.
func (s *Syntax) isoClock(text string) (seconds int64, ok bool) {
	if len(text) != len(time.DateTime) || text[10] != ' ' && text[10] != 'T' || text[13] != ':' || text[16] != ':' {
		return 0, false
	}
	days, ok := s.ISODay(text[:10])
	hour, minute, second := TwoDigits(text, 11), TwoDigits(text, 14), TwoDigits(text, 17)
	return days*24*3600 + int64(hour*3600+minute*60+second), ok && uint(hour) < 24 && uint(minute) < 60 && uint(second) < 60
}

// TwoDigits returns the number at s[i:i+2], or -1.
func TwoDigits(s string, i int) int {
	if tens, ones := s[i]-'0', s[i+1]-'0'; tens <= 9 && ones <= 9 {
		return int(10*tens + ones)
	}
	return -1
}

// cutClock cuts text before the hour, which is the digits before the first colon.
func cutClock(text string) (day, clock string) {
	at := strings.IndexByte(text, ':')
	if at < 0 {
		return text, ""
	}
	for at > 0 && text[at-1]-'0' <= 9 {
		at--
	}
	day = text[:at]
	for day != "" && strings.IndexByte("Tt ,", day[len(day)-1]) >= 0 {
		day = day[:len(day)-1]
	}
	return day, text[at:]
}

type date struct{ year, month, day int }

func dateOf(t time.Time) date { return date{t.Year(), int(t.Month()), t.Day()} }

var monthDays = [...]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func (d date) valid() bool {
	return d.month >= 1 && d.month <= 12 && d.day >= 1 &&
		(d.day <= int(monthDays[d.month-1]) || d.month == 2 && d.day == 29 && d.year%4 == 0 && (d.year%100 != 0 || d.year%400 == 0))
}

// wordLayouts are the spellings that are not three numbers with one mark between them.
var wordLayouts = []string{
	"20060102", "2006年1月2日", "2 Jan 2006", "2-Jan-2006", "2/Jan/2006", "2 January 2006", "Jan 2, 2006", "Jan 2 2006",
	"January 2, 2006", "January 2 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
}

func (s *Syntax) day(text string) (date, error) {
	if s.DateLayout != "" {
		if t, err := time.Parse(s.DateLayout, text); err == nil {
			return dateOf(t), nil
		}
	}
	if n, width, ok := threeNumbers(text); ok {
		yearFirst, dayFirst, monthFirst := date{n[0], n[1], n[2]}, date{n[2], n[1], n[0]}, date{n[2], n[0], n[1]}
		switch mark := text[width[0]]; {
		case width[0] == 4 && yearFirst.valid():
			return yearFirst, nil
		case width[0] == 4 || s.DateLayout != "":
		case width[2] != 4:
			return date{}, fmt.Errorf(`%q has no four-digit year; add a DateLayout, such as "2%c1%[2]c06" for day first`, text, mark)
		case dayFirst.valid() && monthFirst.valid() && dayFirst != monthFirst:
			return date{}, fmt.Errorf(`%q can be read in two ways; add DateLayout("2%c1%[2]c2006") for day first or DateLayout("1%[2]c2%[2]c2006") for month first`, text, mark)
		case dayFirst.valid():
			return dayFirst, nil
		case monthFirst.valid():
			return monthFirst, nil
		}
	}
	for _, layout := range wordLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return dateOf(t), nil
		}
	}
	if _, width := leadingDigits(text, 6); width == 5 {
		return date{}, fmt.Errorf("%.60q looks like a spreadsheet's day number; format the column as a date and export it again", text)
	}
	if s.DateLayout != "" {
		return date{}, fmt.Errorf("%.60q is not a date in the layout %q", text, s.DateLayout)
	}
	return date{}, fmt.Errorf("%.60q is not a date such as 2019-07-28; if it is spelled another way, give its DateLayout", text)
}

// threeNumbers parses text such as 2019-7-28 or 28.07.2019.
func threeNumbers(text string) (n, width [3]int, ok bool) {
	var mark byte
	for i := range n {
		if i > 0 {
			if text == "" || text[0] != '-' && text[0] != '/' && text[0] != '.' || i == 2 && text[0] != mark {
				return n, width, false
			}
			mark, text = text[0], text[1:]
		}
		if n[i], width[i] = leadingDigits(text, 4); width[i] == 0 {
			return n, width, false
		}
		text = text[width[i]:]
	}
	return n, width, text == ""
}

// leadingDigits returns the value and count of up to most digits at the start of s.
func leadingDigits(s string, most int) (n, width int) {
	for ; width < min(len(s), most) && s[width]-'0' <= 9; width++ {
		n = n*10 + int(s[width]-'0')
	}
	return n, width
}

type clock struct {
	hour, minute, second, nano int
	zone                       *time.Location
}

// parseClock parses H:MM[:SS[.fraction]][ AM|PM][ zone].
func parseClock(s string, zone *time.Location) (c clock, ok bool) {
	var width int
	if c.hour, width = leadingDigits(s, 2); width == 0 {
		return c, false
	}
	if c.minute, s, ok = twoDigitsAfter(s[width:], ":"); !ok {
		return c, false
	}
	if second, rest, ok := twoDigitsAfter(s, ":"); ok {
		c.second, s = second, rest
		if len(s) > 1 && (s[0] == '.' || s[0] == ',') {
			c.nano, width = leadingDigits(s[1:], 9)
			for range 9 - width {
				c.nano *= 10
			}
			s = s[1+width:]
		}
	}
	if s = strings.TrimSpace(s); len(s) >= 2 && (strings.EqualFold(s[:2], "AM") || strings.EqualFold(s[:2], "PM")) {
		if c.hour < 1 || c.hour > 12 {
			return c, false
		}
		if c.hour %= 12; s[0] == 'P' || s[0] == 'p' {
			c.hour += 12
		}
		s = strings.TrimSpace(s[2:])
	}
	c.zone, ok = parseZone(s, zone)
	return c, ok && c.hour < 24 && c.minute < 60 && c.second < 60
}

func twoDigitsAfter(s, prefix string) (n int, rest string, ok bool) {
	rest, ok = strings.CutPrefix(s, prefix)
	n, width := leadingDigits(rest, 2)
	return n, rest[width:], ok && width == 2
}

// parseZone parses UTC or an offset from it. Other abbreviations are refused: CST is three zones.
func parseZone(s string, fallback *time.Location) (*time.Location, bool) {
	switch s {
	case "":
		return fallback, true
	case "Z", "z", "UTC", "GMT":
		return time.UTC, true
	}
	hours, rest, ok := twoDigitsAfter(s, s[:1])
	minutes := 0
	if ok && rest != "" {
		minutes, rest, ok = twoDigitsAfter(strings.TrimPrefix(rest, ":"), "")
	}
	offset := hours*3600 + minutes*60
	switch {
	case !ok || hours > 23 || minutes > 59 || s[0] != '+' && s[0] != '-':
		return nil, false
	case rest != "" && rest[0] != ' ': // after an offset, Go prints a name that adds nothing
		return nil, false
	case offset == 0:
		return time.UTC, true
	case s[0] == '-':
		offset = -offset
	}
	return time.FixedZone("", offset), true
}
