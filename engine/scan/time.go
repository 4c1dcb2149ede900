package scan

import (
	"time"

	"flint/io/record"
)

// Parse is time.Parse.
func Parse(layout, value string) (time.Time, error) {
	if t, ok := parseNumeric(layout, value, time.UTC); ok {
		return t, nil
	}
	return time.Parse(layout, value)
}

// ParseInLocation is time.ParseInLocation.
func ParseInLocation(layout, value string, loc *time.Location) (time.Time, error) {
	if t, ok := parseNumeric(layout, value, loc); ok {
		return t, nil
	}
	return time.ParseInLocation(layout, value, loc)
}

// numericPlaces returns where the month, day, hour, minute and second start in a layout of nothing
// but fixed numbers and marks, of which the year is first. A part that it lacks is at 0.
func numericPlaces(layout string) (places [5]int, ok bool) {
	switch layout {
	case time.DateTime, "2006-01-02T15:04:05", "2006/01/02 15:04:05":
		return [5]int{5, 8, 11, 14, 17}, true
	case "2006-01-02 15:04", "2006/01/02 15:04":
		return [5]int{5, 8, 11, 14}, true
	case time.DateOnly, "2006/01/02":
		return [5]int{5, 8}, true
	case "20060102150405":
		return [5]int{4, 6, 8, 10, 12}, true
	case "20060102":
		return [5]int{4, 6}, true
	}
	return places, false
}

func parseNumeric(layout, value string, loc *time.Location) (time.Time, bool) {
	places, ok := numericPlaces(layout)
	if !ok || len(value) != len(layout) || loc == nil {
		return time.Time{}, false
	}
	var parts [len(places)]int
	century, year := record.TwoDigits(value, 0), record.TwoDigits(value, 2)
	faults := century | year
	for i, at := range places {
		if at == 0 {
			break
		}
		parts[i] = record.TwoDigits(value, at)
		if faults |= parts[i]; layout[at-1]-'0' > 9 && value[at-1] != layout[at-1] {
			return time.Time{}, false
		}
	}
	month, day, hour, minute, second := parts[0], parts[1], parts[2], parts[3], parts[4]
	days, valid := record.EpochDay(100*century+year, month, day)
	if !valid || faults|(23-hour)|(59-minute)|(59-second) < 0 {
		return time.Time{}, false
	}
	if loc == time.UTC {
		return time.Unix(days*24*3600+int64(hour*3600+minute*60+second), 0).UTC(), true
	}
	return time.Date(100*century+year, time.Month(month), day, hour, minute, second, 0, loc), true
}
