package server

import (
	"context"

	"dmh/api"
	"dmh/internal/analysis"
	"dmh/internal/figure"
	"dmh/internal/store"
)

func (*Server) ListMethods(context.Context, ListMethodsRequestObject) (ListMethodsResponseObject, error) {
	return ListMethods200JSONResponse{Items: mapSlice(analysis.Methods(), methodJSON)}, nil
}

func methodJSON(m analysis.Method) api.Method {
	return api.Method{
		Name:        m.Name,
		Description: m.Description,
		Params:      mapSlice(m.Params, paramJSON),
		Figures: mapSlice(figure.Of(m.Name), func(f figure.Figure) api.MethodFigure {
			return api.MethodFigure{Name: f.Name, Title: f.Title, Caption: f.Caption, Subject: unlessEmpty(f.Subject)}
		}),
		Tables: mapSlice(m.Tables, func(t analysis.TableInfo) api.MethodTable {
			return api.MethodTable{Name: t.Name, Description: t.Description}
		}),
	}
}

// figureNames returns the names of the figures that apply to a job.
func figureNames(job store.Job) []string {
	if job.State != store.Succeeded {
		return nil
	}
	return mapSlice(figure.Of(job.Method), func(f figure.Figure) string { return f.Name })
}

func paramJSON(p analysis.Param) api.MethodParam {
	return api.MethodParam{
		Name:             p.Name,
		Type:             api.MethodParamType(p.Type),
		Default:          p.Default,
		Description:      p.Description,
		Minimum:          p.Min,
		Maximum:          p.Max,
		ExclusiveMinimum: p.Above,
		ExclusiveMaximum: p.Below,
		Choices:          p.Choices,
	}
}
