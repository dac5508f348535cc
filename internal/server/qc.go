package server

import (
	"context"
	"io"
	"math"

	"dmh/api"
	"dmh/internal/qc"
	"dmh/internal/table"
)

func (s *Server) GetExperimentQC(ctx context.Context, request GetExperimentQCRequestObject) (GetExperimentQCResponseObject, error) {
	lease := s.Memory.Lease()
	defer lease.Release()
	stored, err := s.admit(ctx, request.ID, lease)
	if err != nil {
		return nil, err
	}
	e, err := scope(ctx).Load(ctx, stored)
	if err != nil {
		return nil, err
	}
	report, err := qc.Check(ctx, e)
	if err != nil {
		return nil, err
	}
	if request.Params.Format != nil && *request.Params.Format == api.QCFormatTSV {
		write := func(w io.Writer) error { return report.Table().Write(w, table.TSV) }
		return download{name: experimentFileName(stored, "qc"), extension: "tsv", write: write}, nil
	}
	return GetExperimentQC200JSONResponse{
		Arrays:   mapSlice(report.Arrays, arrayQCJSON),
		Warnings: append([]string{}, report.Warnings...),
	}, nil
}

func arrayQCJSON(a qc.Array) api.ArrayQC {
	q := a.Quantiles
	return api.ArrayQC{
		Sample:             a.Sample,
		Array:              a.Array,
		Good:               a.Good,
		Weak:               a.Weak,
		Missing:            a.Missing,
		Saturated:          a.Saturated,
		LogRatio:           api.Quantiles{P05: orNull(q[0]), P25: orNull(q[1]), P50: orNull(q[2]), P75: orNull(q[3]), P95: orNull(q[4])},
		Partner:            unlessEmpty(a.Partner),
		PartnerCorrelation: orNull(a.PartnerCorrelation),
	}
}

func orNull(v float64) *float64 {
	if math.IsNaN(v) {
		return nil
	}
	return &v
}
