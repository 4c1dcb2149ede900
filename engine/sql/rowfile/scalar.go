package rowfile

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"flint/engine/sql/bridge"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
	"flint/engine/value"
	"flint/io/record"
	"flint/io/vector"
)

// Spelling is what a table adds to a record.Syntax.
type Spelling struct {
	DateFormat, TimestampFormat string // patterns, as to_date takes
	// Inferred says that the types were guessed from the first rows.
	Inferred bool
	// KeepZeros says that text such as 007 is no number.
	KeepZeros bool
	// AllKeys says that no key of a JSON object may be left out, as the query asks for whole rows.
	AllKeys bool
	// AllFields says the same of the objects within a row, since a struct that is read is read whole.
	AllFields bool
}

// Scalar returns the conversions between text and the values of a type, as a row holds them. They
// take what the readers of Go records take, and never round a DECIMAL.
func (s Spelling) Scalar(t sqltype.Type, syntax *record.Syntax) (scalar record.Scalar, err error) {
	switch t.Kind {
	case sqltype.String:
		return basic[string](syntax), nil
	case sqltype.Boolean:
		scalar = basic[bool](syntax)
	case sqltype.TinyInt, sqltype.SmallInt, sqltype.Int, sqltype.BigInt:
		scalar = s.integer(t, syntax)
	case sqltype.Decimal:
		scalar = s.decimal(t, syntax)
	case sqltype.Float, sqltype.Double:
		scalar = s.float(t, syntax)
	case sqltype.Binary:
		scalar = binary(syntax)
	case sqltype.Date:
		scalar, err = s.date(syntax)
	case sqltype.Timestamp, sqltype.TimestampNTZ:
		scalar, err = s.timestamp(t, syntax)
	case sqltype.Array, sqltype.Struct, sqltype.Map:
		scalar, err = s.nested(t, syntax)
	default:
		err = fmt.Errorf("a file cannot hold %s; CAST it to another type", bridge.TypeName(t))
	}
	return scalar, err
}

func basic[T any](syntax *record.Syntax) record.Scalar {
	scalar, _ := syntax.Scalar(reflect.TypeFor[T]())
	return scalar
}

// explain adds the fix to an error that names none.
func (s Spelling) explain(err error) error {
	switch {
	case err == nil || strings.Contains(err.Error(), "; "):
		return err
	case s.Inferred:
		return fmt.Errorf("%w; its type was inferred from the first rows, so declare the columns, as in CREATE TEMPORARY VIEW t (a STRING, b INT) USING …", err)
	}
	return fmt.Errorf("%w; declare a type that holds it, or STRING and use try_cast", err)
}

func unknownKey(key string) error {
	return fmt.Errorf("the key %.60q is not in the first rows, from which the columns were inferred; declare the columns, or select only those without it", key)
}

// misfit gives the error of a Decimal the advice that suits a table.
func misfit(err error) error {
	if digits, ok := errors.AsType[*bridge.DigitsError](err); ok {
		return fmt.Errorf("%v does not fit in %s; declare more digits or places", digits.Number, bridge.TypeName(digits.Type))
	}
	return err
}

// HasLeadingZero reports whether text would lose its look as a number, as a code such as 007 or +86 would.
func HasLeadingZero(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) > 1 && (text[0] == '0' && text[1]-'0' <= 9 || text[0] == '+')
}

// number returns the parser that tries quick, which takes the digits and places of a plain number,
// and then general.
func (s Spelling) number(syntax *record.Syntax, quick func(n int64, places int, p ref) bool, general func(string, ref) error) func(string, ref) error {
	return func(text string, p ref) error {
		if s.KeepZeros && text != "" && (text[0] <= '0' || text[0] > '9') && HasLeadingZero(text) {
			return s.explain(fmt.Errorf("%.60q would lose its start as a number", text))
		}
		if quick != nil {
			if n, places, ok := record.Fixed(text); ok && (places == 0 || syntax.DecimalMark != ',') && quick(n, places, p) {
				return nil
			}
		}
		return s.explain(general(text, p))
	}
}

func (s Spelling) integer(t sqltype.Type, syntax *record.Syntax) record.Scalar {
	scalar, unused := basic[int64](syntax), 64-bitsOf(t)
	parse := named(scalar.Parse, "int64", t)
	scalar.Parse = s.number(syntax, func(n int64, places int, p ref) bool {
		*(*int64)(p) = n
		return places == 0 && n<<unused>>unused == n
	}, func(text string, p ref) error {
		err := parse(text, p)
		if n := *(*int64)(p); err == nil && n<<unused>>unused != n {
			err = fmt.Errorf("%d does not fit in %s", n, bridge.TypeName(t))
		}
		return err
	})
	if general := scalar.Parse; unused <= 32 && !s.KeepZeros {
		scalar.Parse = func(text string, p ref) error {
			if vector.Short(text) && record.NonDigits(record.DigitWord(text)) == 0 {
				*(*int64)(p) = record.WordValue(record.DigitWord(text))
				return nil
			}
			return general(text, p)
		}
	}
	return scalar
}

// named makes the errors of a Go type's parser name a SQL type.
func named(parse func(string, ref) error, goType string, t sqltype.Type) func(string, ref) error {
	return func(text string, p ref) error {
		err := parse(text, p)
		if err != nil && strings.HasSuffix(err.Error(), goType) {
			err = errors.New(strings.TrimSuffix(err.Error(), goType) + bridge.TypeName(t))
		}
		return err
	}
}

func (s Spelling) decimal(t sqltype.Type, syntax *record.Syntax) record.Scalar {
	slot := row.Bare(row.Column{Type: t}).Slots[0]
	var quick func(n int64, places int, p ref) bool
	if narrow := t.Rep() == sqltype.AsInt; t.Scale <= sqltype.NarrowPrecision {
		digits := min(t.Precision, sqltype.NarrowPrecision)
		quick = func(n int64, places int, p ref) bool {
			shift := t.Scale - places
			if shift < 0 || max(n, -n) >= record.Pow10[digits-shift] {
				return false
			}
			if n *= record.Pow10[shift]; narrow {
				*(*int64)(p) = n
			} else {
				*(*value.Int128)(p) = value.Int128{Hi: n >> 63, Lo: uint64(n)}
			}
			return true
		}
	}
	var d value.Decimal
	read := syntax.Number(bridge.TypeName(t), func(text string, _ ref) (err error) {
		d, err = value.ParseDecimal(text)
		return err
	})
	return record.Scalar{
		Kind: record.Number,
		Parse: s.number(syntax, quick, func(text string, p ref) error {
			if err := read(text, nil); err != nil {
				return err
			}
			v, err := bridge.DecimalValue(d, t)
			slot.Set(p, v)
			return misfit(err)
		}),
		Append: func(dst []byte, p ref) ([]byte, error) {
			d, start := bridge.DecimalOf(slot.Get(p), t), len(dst)
			dst, err := d.AppendText(dst)
			if t.Scale > 0 && bytes.IndexByte(dst[start:], '.') < 0 {
				dst = append(dst, '.')
			}
			for range t.Scale - d.Scale() {
				dst = append(dst, '0')
			}
			return dst, err
		},
	}
}

func (s Spelling) float(t sqltype.Type, syntax *record.Syntax) record.Scalar {
	scalar, goType := basic[float64](syntax), "float64"
	if t.Kind == sqltype.Float {
		goType = "float32"
		single, narrow := basic[float32](syntax), new(float32)
		scalar.Parse = func(text string, p ref) error {
			err := single.Parse(text, ref(narrow))
			*(*float64)(p) = float64(*narrow)
			return err
		}
		scalar.Append = func(dst []byte, p ref) ([]byte, error) {
			*narrow = float32(*(*float64)(p))
			return single.Append(dst, ref(narrow))
		}
	}
	parse := s.number(syntax, nil, named(scalar.Parse, goType, t))
	if general := parse; t.Kind == sqltype.Double && !s.KeepZeros && syntax.DecimalMark != ',' {
		parse = func(text string, p ref) error {
			if f, ok := record.FixedFloat(text); ok {
				*(*float64)(p) = f
				return nil
			}
			return general(text, p)
		}
	}
	return record.Scalar{
		Kind:  record.Number,
		Parse: parse,
		Append: func(dst []byte, p ref) ([]byte, error) {
			start := len(dst)
			dst, err := scalar.Append(dst, p)
			if !bytes.ContainsAny(dst[start:], ".eNI") { // so that it is not inferred to be an integer
				dst = append(dst, ".0"...)
			}
			return dst, err
		},
	}
}

func binary(syntax *record.Syntax) record.Scalar {
	scalar := basic[[]byte](syntax)
	return record.Scalar{
		Parse: func(text string, p ref) error {
			var decoded []byte
			err := scalar.Parse(text, ref(&decoded))
			*(*string)(p) = string(decoded)
			return err
		},
		Append: func(dst []byte, p ref) ([]byte, error) {
			return base64.StdEncoding.AppendEncode(dst, []byte(*(*string)(p))), nil
		},
	}
}

func (s Spelling) date(syntax *record.Syntax) (record.Scalar, error) {
	if s.DateFormat != "" {
		return s.patterned(s.DateFormat, sqltype.Of(sqltype.Date), time.UTC)
	}
	return record.Scalar{
		Kind: record.Moment,
		Parse: func(text string, p ref) error {
			if days, ok := syntax.ISODay(text); ok {
				*(*int64)(p) = days
				return nil
			}
			t, err := syntax.Time(text, time.UTC)
			if hour, minute, second := t.Clock(); err == nil && hour|minute|second|t.Nanosecond() != 0 {
				err = fmt.Errorf("%.60q has a time of day, which a DATE would lose", text)
			}
			*(*int64)(p) = int64(value.DateOf(t).Sub(value.Date{}))
			return s.explain(err)
		},
		Append: func(dst []byte, p ref) ([]byte, error) {
			return value.Date{}.AddDays(int(*(*int64)(p))).AppendText(dst)
		},
	}, nil
}

func (s Spelling) timestamp(t sqltype.Type, syntax *record.Syntax) (record.Scalar, error) {
	zone, instants := cmp.Or(syntax.Zone, time.UTC), basic[time.Time](syntax)
	if t.Kind == sqltype.TimestampNTZ {
		zone = time.UTC
	}
	if s.TimestampFormat != "" {
		return s.patterned(s.TimestampFormat, t, zone)
	}
	var instant time.Time
	return record.Scalar{
		Kind: record.Moment,
		Parse: func(text string, p ref) error {
			parsed, err := syntax.Time(text, zone)
			if *(*int64)(p) = parsed.UnixMicro(); t.Kind == sqltype.TimestampNTZ {
				_, offset := parsed.Zone()
				*(*int64)(p) += int64(offset) * 1e6
			}
			return s.explain(err)
		},
		Append: func(dst []byte, p ref) ([]byte, error) {
			if instant = time.UnixMicro(*(*int64)(p)).In(zone); t.Kind == sqltype.TimestampNTZ {
				return instant.AppendFormat(dst, "2006-01-02T15:04:05.999999"), nil
			}
			return instants.Append(dst, ref(&instant))
		},
	}, nil
}
