package server

import (
	"context"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/store"
)

func (*Server) CreateExample(ctx context.Context, request CreateExampleRequestObject) (CreateExampleResponseObject, error) {
	const seed = 1
	name, run := "Simulated example for MLDA", simulate.ExampleDigestion(seed).Simulate
	if request.Body.Kind == api.ExampleRequestKindIslands {
		name, run = "Simulated example for quantile regression", simulate.ExampleIslands(seed).Simulate
	}
	simulation, err := run()
	if err != nil {
		return nil, err
	}
	data := simulation.Experiment
	e, err := scope(ctx).CreateExperiment(ctx, store.Experiment{Name: name, Outline: data.Outline(), SHA256: data.SHA256(), Files: []experiment.File{}}, data, nil)
	return CreateExample201JSONResponse(experimentJSON(e)), err
}
