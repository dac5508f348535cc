package server

import (
	"context"

	"dmh/api"
	"dmh/internal/analysis"
	"dmh/internal/methods"
	"dmh/internal/store"
)

func (*Server) ListMethods(context.Context, ListMethodsRequestObject) (ListMethodsResponseObject, error) {
	return ListMethods200JSONResponse{Items: mapSlice(methods.All, methodJSON)}, nil
}

func methodJSON(m analysis.Method) api.Method {
	return api.Method{
		Name:        m.Name,
		Title:       m.Title,
		Description: m.Description,
		FirstLook:   m.FirstLook,
		Needs:       mapSlice(m.Needs, func(need analysis.Need) api.MethodNeed { return api.MethodNeed(need) }),
		Params:      mapSlice(m.Params, paramJSON),
		Tables:      mapSlice(m.Tables, tableInfoJSON),
		Figures:     mapSlice(m.Figures, figureJSON),
	}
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
		Picks:            api.MethodParamPicks(p.Picks),
		Advanced:         p.Advanced,
	}
}

func tableInfoJSON(t analysis.TableInfo) api.MethodTable {
	columns := mapSlice(t.Columns, func(c analysis.ColumnInfo) api.MethodColumn {
		return api.MethodColumn{Name: c.Name, Description: c.Description}
	})
	return api.MethodTable{Name: t.Name, Description: t.Description, Main: t.Main, Columns: columns}
}

func figureJSON(f analysis.Figure) api.MethodFigure {
	return api.MethodFigure{Name: f.Name, Title: f.Title, Caption: f.Caption, Subject: unlessEmpty(string(f.Subject))}
}

// figureNames returns the names of the figures that apply to a job.
func figureNames(job store.Job) []string {
	if job.State != store.Succeeded {
		return nil
	}
	method, err := methods.Find(job.Method)
	if err != nil {
		return nil // A later build, on the same database, made this job.
	}
	finished := method.Finished(job.Plan, job.Summary, analysis.Storage{})
	return mapSlice(finished.Figures(), func(f analysis.Figure) string { return f.Name })
}
