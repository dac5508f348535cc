package analysis

// ParamType is the JSON type of a parameter.
type ParamType string

// The types of parameter.
const (
	Number  ParamType = "number"
	Integer ParamType = "integer"
	Boolean ParamType = "boolean"
	String  ParamType = "string"
	List    ParamType = "list" // of strings
	Numbers ParamType = "numbers"
)

// Picks tells a form what it can offer as a parameter's values.
type Picks string

// What there is to pick from.
const (
	PicksClass   Picks = "class"   // one of the experiment's classes
	PicksSamples Picks = "samples" // some of its samples or arrays
	PicksColumn  Picks = "column"  // one column of its sample sheet
	PicksColumns Picks = "columns" // some of them
	PicksNames   Picks = "names"   // genes or islands
)

// Param declares one parameter of a method.
type Param struct {
	Name        string
	Type        ParamType
	Default     any // as decoded JSON; nil if there is none, or if it depends on the experiment
	Description string

	Min, Max     *float64 // inclusive bounds
	Above, Below *float64 // exclusive bounds
	Choices      []string

	Picks    Picks
	Advanced bool // seldom changed, so a form may fold it away
}

// Parameters that several methods have.
var (
	FDRParam = Param{
		Name: "fdr", Type: Number, Default: 0.05, Above: new(0.0), Max: new(1.0),
		Description: "The largest q-value of a locus: the share of the list that may be expected to be false.",
	}
	SeedParam = Param{
		Name: "seed", Type: Integer, Default: 1.0, Min: new(0.0), Max: new(float64(1 << 53)), Advanced: true,
		Description: "The seed of whatever is random. The same seed gives the same result.",
	}
)

// Params holds a value for each of a method's parameters, as decoded JSON, so that it is
// the same before and after it is stored. A parameter without a value reads as zero.
type Params map[string]any

// Has reports whether a parameter has a value.
func (p Params) Has(param Param) bool { return p[param.Name] != nil }

// Number returns the value of a [Number].
func (p Params) Number(param Param) float64 { return valueAs[float64](p[param.Name]) }

// Int returns the value of an [Integer].
func (p Params) Int(param Param) int { return int(p.Number(param)) }

// Bool returns the value of a [Boolean].
func (p Params) Bool(param Param) bool { return valueAs[bool](p[param.Name]) }

// Text returns the value of a [String].
func (p Params) Text(param Param) string { return valueAs[string](p[param.Name]) }

// List returns the value of a [List].
func (p Params) List(param Param) []string { return itemsAs[string](p[param.Name]) }

// Numbers returns the value of a list of [Numbers].
func (p Params) Numbers(param Param) []float64 { return itemsAs[float64](p[param.Name]) }

// Seed returns the value of [SeedParam].
func (p Params) Seed() uint64 { return uint64(p.Number(SeedParam)) }

// Set gives a parameter a value, in the form that decoding JSON would give it.
func (p Params) Set(param Param, value any) {
	switch typed := value.(type) {
	case int:
		value = float64(typed)
	case []string:
		value = untypedItems(typed)
	case []float64:
		value = untypedItems(typed)
	}
	p[param.Name] = value
}

// SetDefault is [Params.Set] for a parameter that has no value yet.
func (p Params) SetDefault(param Param, value any) {
	if !p.Has(param) {
		p.Set(param, value)
	}
}

func untypedItems[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func itemsAs[T any](list any) []T {
	var items []T
	for _, item := range valueAs[[]any](list) {
		items = append(items, valueAs[T](item))
	}
	return items
}

// valueAs returns the zero value for null.
func valueAs[T any](value any) T {
	typed, _ := value.(T)
	return typed
}
