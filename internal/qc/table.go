package qc

import (
	"fmt"

	"dmh/internal/table"
)

// Table returns the report with a row for each array.
func (r Report) Table() table.Table {
	columns := []table.Column{
		table.Of("sample", r.Arrays, func(a Array) string { return a.Sample }),
		table.Of("array", r.Arrays, func(a Array) string { return a.Array }),
		table.Of("good", r.Arrays, func(a Array) float64 { return float64(a.Good) }),
		table.Of("weak", r.Arrays, func(a Array) float64 { return float64(a.Weak) }),
		table.Of("missing", r.Arrays, func(a Array) float64 { return float64(a.Missing) }),
		table.Of("saturated", r.Arrays, func(a Array) float64 { return float64(a.Saturated) }),
	}
	for i, level := range Levels {
		name := fmt.Sprintf("log_ratio_p%02.0f", 100*level)
		columns = append(columns, table.Of(name, r.Arrays, func(a Array) float64 { return a.Quantiles[i] }))
	}
	columns = append(columns,
		table.Of("partner", r.Arrays, func(a Array) string { return a.Partner }),
		table.Of("partner_correlation", r.Arrays, func(a Array) float64 { return a.PartnerCorrelation }),
		table.Of("warning", r.Arrays, func(a Array) string { return a.Fault }),
	)
	return table.Table{Name: "qc", Columns: columns}
}
