package record

import (
	"encoding"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"flint/io/vector"
)

// Kind is the sort of text that a Scalar is.
type Kind uint8

// The kinds.
const (
	Text Kind = iota
	Number
	Bool
	Moment    // a date or time
	Nested    // JSON
	Patterned // a date or time in the user's pattern, which may hold any character
)

// Scalar converts between the values of one type and their text.
type Scalar struct {
	Kind   Kind
	Parse  func(s string, p unsafe.Pointer) error
	Append func(dst []byte, p unsafe.Pointer) ([]byte, error)
}

// Syntax is how a file spells its values.
type Syntax struct {
	Zone        *time.Location // of times that name none
	DateLayout  string         // tried before the spellings that cannot be misread
	DecimalMark byte           // '.' or ',', which makes the other a thousands mark; 0 if not known
	PointOnly   bool           // the format has a decimal point, and no option to say otherwise

	// Custom holds the struct types that are single values, besides time.Time.
	Custom map[reflect.Type]Scalar
	// Composite, if set, returns how a list or map is kept in one column.
	Composite func(reflect.Type) (Scalar, error)
}

// Native reports whether t is spelled by the Syntax, whatever methods it has.
func (s *Syntax) Native(t reflect.Type) bool {
	_, custom := s.Custom[t]
	return custom || t == reflect.TypeFor[time.Time]()
}

// Scalar returns the conversions of t, if it is a single value.
func (s *Syntax) Scalar(t reflect.Type) (Scalar, bool) {
	scalar, ok := s.basic(t)
	if s.Native(t) {
		return scalar, true
	}
	parses, prints := Implements[encoding.TextUnmarshaler](t), Implements[encoding.TextMarshaler](t)
	if !ok && (parses || prints) {
		err := fmt.Errorf("%s needs both MarshalText and UnmarshalText", TypeName(t))
		scalar.Parse = func(string, unsafe.Pointer) error { return err }
		scalar.Append = func([]byte, unsafe.Pointer) ([]byte, error) { return nil, err }
	}
	if parses {
		scalar.Parse = func(s string, p unsafe.Pointer) error {
			v := reflect.NewAt(t, p)
			v.Elem().SetZero()
			return v.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(s))
		}
	}
	if prints {
		scalar.Kind = Text
		scalar.Append = func(dst []byte, p unsafe.Pointer) ([]byte, error) {
			b, err := reflect.NewAt(t, p).Interface().(encoding.TextMarshaler).MarshalText()
			return append(dst, b...), err
		}
	}
	return scalar, ok || parses || prints
}

// Implements reports whether *t has the methods of I. Methods that a struct of several fields
// could have by embedding do not count, as they would speak for only one of the fields.
func Implements[I any](t reflect.Type) bool {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[I]()) {
		return false
	}
	if t.Kind() == reflect.Struct && t.NumField() > 1 {
		for f := range t.Fields() {
			if f.Anonymous && (f.Type.Implements(reflect.TypeFor[I]()) || reflect.PointerTo(f.Type).Implements(reflect.TypeFor[I]())) {
				return false
			}
		}
	}
	return true
}

func (s *Syntax) basic(t reflect.Type) (Scalar, bool) {
	switch t.Kind() {
	case reflect.String:
		return Scalar{Text, parseString, appendString}, true
	case reflect.Bool:
		return Scalar{Bool, parseBool, appendBool}, true
	case reflect.Int:
		return integer[int](s), true
	case reflect.Int8:
		return integer[int8](s), true
	case reflect.Int16:
		return integer[int16](s), true
	case reflect.Int32:
		return integer[int32](s), true
	case reflect.Int64:
		return integer[int64](s), true
	case reflect.Uint:
		return integer[uint](s), true
	case reflect.Uint8:
		return integer[uint8](s), true
	case reflect.Uint16:
		return integer[uint16](s), true
	case reflect.Uint32:
		return integer[uint32](s), true
	case reflect.Uint64:
		return integer[uint64](s), true
	case reflect.Float32:
		return float[float32](s, 32), true
	case reflect.Float64:
		return float[float64](s, 64), true
	case reflect.Struct: // a type declared from one of these is spelled like it
		for custom, scalar := range s.Custom {
			if t.ConvertibleTo(custom) {
				return scalar, true
			}
		}
		if t.ConvertibleTo(reflect.TypeFor[time.Time]()) {
			return Scalar{Moment, s.parseTime, appendTime}, true
		}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return Scalar{Text, parseBytes, appendBytes}, true
		}
	}
	return Scalar{}, false
}

func parseString(s string, p unsafe.Pointer) error {
	*(*string)(p) = s
	return nil
}

func appendString(dst []byte, p unsafe.Pointer) ([]byte, error) {
	return append(dst, *(*string)(p)...), nil
}

func parseBytes(s string, p unsafe.Pointer) (err error) {
	if *(*[]byte)(p), err = base64.StdEncoding.DecodeString(s); err != nil {
		return fmt.Errorf("%.60q is not base64", s)
	}
	return nil
}

func appendBytes(dst []byte, p unsafe.Pointer) ([]byte, error) {
	return base64.StdEncoding.AppendEncode(dst, *(*[]byte)(p)), nil
}

func parseBool(s string, p unsafe.Pointer) error {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "t", "yes", "y", "1":
		*(*bool)(p) = true
	case "false", "f", "no", "n", "0":
		*(*bool)(p) = false
	default:
		return fmt.Errorf("%.60q is not true or false", s)
	}
	return nil
}

func appendBool(dst []byte, p unsafe.Pointer) ([]byte, error) {
	return strconv.AppendBool(dst, *(*bool)(p)), nil
}

type anyInt interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

func integer[T anyInt](s *Syntax) Scalar {
	signed := ^T(0) < 0
	parse := func(text string, p unsafe.Pointer) (err error) {
		if whole, fraction, ok := strings.Cut(text, "."); ok && whole != "" && strings.Trim(fraction, "0") == "" {
			// 12.0 is how pandas writes an int, but 12.000 may be twelve thousand.
			if len(fraction) == 3 && s.DecimalMark == 0 && !s.PointOnly {
				return ambiguous(text)
			}
			text = whole
		}
		if signed {
			var n int64
			n, err = strconv.ParseInt(text, 10, 8*int(unsafe.Sizeof(T(0))))
			*(*T)(p) = T(n)
		} else {
			var n uint64
			n, err = strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, 8*int(unsafe.Sizeof(T(0))))
			*(*T)(p) = T(n)
		}
		return err
	}
	general := s.Number(reflect.TypeFor[T]().String(), parse)
	return Scalar{Number, func(text string, p unsafe.Pointer) error {
		if vector.Short(text) && unsafe.Sizeof(T(0)) >= 4 && NonDigits(DigitWord(text)) == 0 {
			*(*T)(p) = T(WordValue(DigitWord(text)))
			return nil
		}
		if n, places, ok := Fixed(text); ok && places == 0 && int64(T(n)) == n && (signed || n >= 0) {
			*(*T)(p) = T(n)
			return nil
		}
		return general(text, p)
	}, func(dst []byte, p unsafe.Pointer) ([]byte, error) {
		if signed {
			return strconv.AppendInt(dst, int64(*(*T)(p)), 10), nil
		}
		return strconv.AppendUint(dst, uint64(*(*T)(p)), 10), nil
	}}
}

var errNotNumber = errors.New("not a number")

func float[T float32 | float64](s *Syntax, bits int) Scalar {
	parse := func(text string, p unsafe.Pointer) error {
		if strings.IndexByte(text, '_') >= 0 { // Go's own digit separator
			return errNotNumber
		}
		f, err := strconv.ParseFloat(text, bits)
		*(*T)(p) = T(f)
		return err
	}
	general := s.Number(reflect.TypeFor[T]().String(), parse)
	return Scalar{Number, func(text string, p unsafe.Pointer) error {
		if f, ok := FixedFloat(text); ok && bits == 64 && s.DecimalMark != ',' {
			*(*T)(p) = T(f)
			return nil
		}
		return general(text, p)
	}, func(dst []byte, p unsafe.Pointer) ([]byte, error) {
		f, format := float64(*(*T)(p)), byte('f')
		// No two numbers of 15 digits are the same float64, so one that reads back as f is its shortest spelling.
		if n := int64(f*1e4 + math.Copysign(0.5, f)); bits == 64 && math.Abs(f) < 1e10 && n != 0 && float64(n)/1e4 == f {
			return appendTenThousandths(dst, n), nil
		}
		switch size := math.Abs(f); {
		case math.IsInf(f, 0): // as Java, Python and JavaScript read it
			if f < 0 {
				dst = append(dst, '-')
			}
			return append(dst, "Infinity"...), nil
		case size != 0 && (size < 1e-6 || size >= 1e21):
			format = 'e'
		}
		return strconv.AppendFloat(dst, f, format, -1, bits), nil
	}}
}

func appendTenThousandths(dst []byte, n int64) []byte {
	if n < 0 {
		dst, n = append(dst, '-'), -n
	}
	dst = strconv.AppendInt(dst, n/1e4, 10)
	if rest := uint32(n % 1e4); rest != 0 {
		dst = append(dst, '.', byte('0'+rest/1000), byte('0'+rest/100%10), byte('0'+rest/10%10), byte('0'+rest%10))
		for dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
	}
	return dst
}
