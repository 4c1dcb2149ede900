// Package record is what the text formats share: the columns of a record type, the spellings of
// their values, key=value folders, and the way a reader hands over records.
//
// Records are reached by pointer and offset, so unexported fields count like any other.
package record

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unsafe"
)

// Field is a field of a struct, or of a struct embedded in it.
type Field struct {
	Name    string // from the tag, or else the field
	Offset  uintptr
	Type    reflect.Type
	Options []string // what follows the name in the tag
}

// ExactTag is the key of a tag that holds a name and nothing else, so that any text can be one.
const ExactTag = "flint"

// MapKey is the option that marks a slice of structs as the entries of a map, in their first field.
const MapKey = "mapkey"

// DecimalTag returns the digits and places that the options of a tag give a decimal, as in
// decimal(12,2), or else Spark's default.
func DecimalTag(options []string, most int) (precision, scale int, err error) {
	at := slices.IndexFunc(options, func(o string) bool { return strings.HasPrefix(strings.TrimSpace(o), "decimal") })
	if at < 0 {
		return most, 18, nil
	}
	option := strings.ReplaceAll(strings.Join(options[at:min(at+2, len(options))], ","), " ", "") // the tag was cut at its commas
	if _, err := fmt.Sscanf(option, "decimal(%d,%d)", &precision, &scale); err != nil || precision < 1 || precision > most || scale < 0 || scale > precision {
		return 0, 0, fmt.Errorf("the tag says %s; write it as in decimal(12,2), for 12 digits of which 2 follow the point, with at most %d", option, most)
	}
	return precision, scale, nil
}

// Fields returns the fields of a struct under the tags with this key, less those tagged "-".
// An outer field hides an embedded one of the same name. Two embedded ones go by their paths.
func (s *Syntax) Fields(t reflect.Type, key string) ([]Field, error) {
	var fields []Field
	own, uses := map[string]bool{}, map[string]int{}
	var within []string // for each field, the embedded struct that it comes from, if any
	for f := range t.Fields() {
		tag := f.Tag.Get(key)
		if tag == "-" || f.Name == "_" {
			continue
		}
		parts := strings.Split(tag, ",")
		embedded := f.Anonymous && parts[0] == ""
		if embedded && f.Type.Kind() == reflect.Pointer && s.isGroup(f.Type.Elem()) {
			return nil, fmt.Errorf("%s embeds a pointer; embed %s itself, or name the field", TypeName(t), f.Name)
		}
		if embedded && s.isGroup(f.Type) {
			inners, err := s.Fields(f.Type, key)
			if err != nil {
				return nil, err
			}
			for _, inner := range inners {
				inner.Offset += f.Offset
				uses[inner.Name]++
				fields, within = append(fields, inner), append(within, f.Name)
			}
			continue
		}
		name := cmp.Or(f.Tag.Get(ExactTag), parts[0], f.Name)
		own[name] = true
		fields, within = append(fields, Field{name, f.Offset, f.Type, parts[1:]}), append(within, "")
	}
	var visible []Field
	for i, f := range fields {
		if within[i] != "" && uses[f.Name] > 1 {
			f.Name = within[i] + "." + f.Name
		}
		if within[i] == "" || !own[f.Name] {
			visible = append(visible, f)
		}
	}
	return visible, nil
}

// isGroup reports whether t is a struct that stands for its fields, not for one value.
func (s *Syntax) isGroup(t reflect.Type) bool {
	_, scalar := s.Scalar(t)
	return t.Kind() == reflect.Struct && !scalar
}

// Column is one value of a record.
type Column struct {
	Field
	Scalar
	Path string       // the names from the record down, such as Key.Store
	elem reflect.Type // set if the field is a pointer, whose nil is null

	// Given says that the column is one of a [Table], and no Go type describes it.
	Given bool
	// Flagged says that the record has a bool at Flag, which is true if the column is null.
	Flagged bool
	Flag    uintptr
	// Unstored says that the record has no place for the column. If Parse is set it checks each value.
	Unstored bool
}

// Columns flattens a record type. A column in a nested struct goes by its own name if no other
// has it, and otherwise by its path. A type that is no struct is one column, named value.
func (s *Syntax) Columns(t reflect.Type, key string) ([]Column, error) {
	if t.Kind() == reflect.Pointer && s.isGroup(t.Elem()) {
		return nil, fmt.Errorf("the records are pointers; use %s itself", t.Elem())
	}
	columns, err := s.appendColumns(nil, Field{Type: t}, key, "")
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, fmt.Errorf("%s has no fields to be columns", t)
	}
	uses := map[string]int{}
	for _, c := range columns {
		uses[strings.ToLower(c.Name)]++
	}
	for i, c := range columns {
		if uses[strings.ToLower(c.Name)] > 1 {
			columns[i].Name = c.Path
		}
	}
	return columns, nil
}

// appendColumns appends the columns of a field at a path. The record itself has the empty path.
func (s *Syntax) appendColumns(columns []Column, f Field, key, path string) ([]Column, error) {
	if !s.isGroup(f.Type) {
		f.Name = cmp.Or(f.Name, "value")
		c, err := s.column(f, cmp.Or(path, f.Name))
		return append(columns, c), err
	}
	fields, err := s.Fields(f.Type, key)
	for i := 0; i < len(fields) && err == nil; i++ {
		inner := fields[i]
		inner.Offset += f.Offset
		columns, err = s.appendColumns(columns, inner, key, strings.TrimPrefix(path+"."+inner.Name, "."))
	}
	return columns, err
}

func (s *Syntax) column(f Field, path string) (c Column, err error) {
	c, t := Column{Field: f, Path: path}, f.Type
	if t.Kind() == reflect.Pointer {
		t, c.elem = t.Elem(), t.Elem()
	}
	var ok bool
	if c.Scalar, ok = s.Scalar(t); ok {
		return c, nil
	} else if s.Composite == nil {
		return c, fmt.Errorf("field %s: a %s is not a single value", path, TypeName(t))
	}
	if c.Scalar, err = s.Composite(t); err != nil {
		return c, fmt.Errorf("field %s: %w", path, err)
	}
	return c, nil
}

// Nullable reports whether the column can be null.
func (c *Column) Nullable() bool { return c.elem != nil || c.Flagged || c.Unstored }

// Boxed reports whether the record holds a pointer to the value.
func (c *Column) Boxed() bool { return c.elem != nil }

// Indirect reports whether a copy of the column would share memory that can be changed.
func (c *Column) Indirect() bool {
	kind := c.Type.Kind()
	return !c.Given && (kind > reflect.Float64 && kind != reflect.String || Implements[encoding.TextUnmarshaler](c.Type))
}

// Optional reports whether a file may lack the column.
func (c *Column) Optional() bool { return slices.Contains(c.Options, "optional") }

// Set parses s into the column of a record.
func (c *Column) Set(record unsafe.Pointer, s string) error {
	p := unsafe.Add(record, c.Offset)
	if c.Flagged {
		*(*bool)(unsafe.Add(record, c.Flag)) = false
	} else if c.elem != nil {
		fresh := reflect.New(c.elem).UnsafePointer()
		*(*unsafe.Pointer)(p), p = fresh, fresh
	}
	return c.Parse(s, p)
}

// SetNull stores nil in a pointer, slice or map, and the empty text in a string. Any other type
// has no value that would not pass for data.
func (c *Column) SetNull(record unsafe.Pointer) error {
	p := unsafe.Add(record, c.Offset)
	if c.Unstored {
		return nil
	} else if c.Flagged {
		if *(*bool)(unsafe.Add(record, c.Flag)) = true; c.Type.Kind() != reflect.String {
			clear(unsafe.Slice((*byte)(p), c.Type.Size()))
			return nil
		}
	}
	switch c.Type.Kind() {
	case reflect.Pointer:
		*(*unsafe.Pointer)(p) = nil
	case reflect.String:
		*(*string)(p) = ""
	case reflect.Slice, reflect.Map, reflect.Interface:
		reflect.NewAt(c.Type, p).Elem().SetZero()
	default:
		return Missing(c.Type)
	}
	return nil
}

// Missing returns the error for a null where a value of type t is needed.
func Missing(t reflect.Type) error {
	return fmt.Errorf("the value is missing; declare the field as *%s to allow that", TypeName(t))
}

// Value returns the column's value in a record, for Append, or nil if it is null.
func (c *Column) Value(record unsafe.Pointer) unsafe.Pointer {
	p := unsafe.Add(record, c.Offset)
	if c.elem != nil {
		return *(*unsafe.Pointer)(p)
	} else if c.Flagged && *(*bool)(unsafe.Add(record, c.Flag)) {
		return nil
	}
	return p
}

// TypeName returns t as the shell's user writes it.
func TypeName(t reflect.Type) string {
	return strings.NewReplacer("main.", "", "value.", "", "flint.", "").Replace(t.String())
}

// Find returns the indexes of the names that best match the column: exactly, or else without
// regard to case, or else, unless it is Given, without regard to spaces, hyphens and underscores either.
func (c *Column) Find(names []string) []int {
	spellings := []func(string) string{strings.TrimSpace, lower, Fold}
	if c.Given {
		spellings = spellings[:2]
	}
	for _, spelling := range spellings {
		var found []int
		for _, want := range []string{spelling(c.Path), spelling(c.Name)} {
			for i, name := range names {
				if want != "" && spelling(name) == want {
					found = append(found, i)
				}
			}
			if found != nil {
				return found
			}
		}
	}
	return nil
}

func lower(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Fold returns what is left of a name without its case, spaces, hyphens and underscores.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' || r == '\uFEFF' || r == '\u200B' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
