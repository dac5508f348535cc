package server

import (
	"context"
	"net/url"

	"dmh/api"
	"dmh/internal/ingest"
	"dmh/internal/simulate"
)

// CreateExample uploads a simulation's files, so that an example is read, checked and counted
// like any other experiment.
func (s *Server) CreateExample(ctx context.Context, request CreateExampleRequestObject) (CreateExampleResponseObject, error) {
	u := s.beginUpload(ctx)
	defer u.end()
	const simulationBytes = 64 << 20 // for the larger of the two, and its text
	if err := u.files.Hold(simulationBytes); err != nil {
		return nil, err
	}
	name, files, err := exampleFiles(request.Body.Kind)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := u.add(ctx, ingest.Part(file.Field), file.FileName, file.Content); err != nil {
			return nil, err
		}
	}
	if err := u.assemble(ctx, url.Values{"name": {name}}); err != nil {
		return nil, err
	}
	e, err := u.store(ctx, nil)
	return CreateExample201JSONResponse(experimentJSON(e)), err
}

func exampleFiles(kind api.ExampleRequestKind) (name string, files []api.Part, err error) {
	const seed = 1
	name = "Simulated example for MLDA"
	run := simulate.ExampleDigestion(seed).Simulate
	if kind == api.ExampleRequestKindIslands {
		name = "Simulated example for quantile regression"
		run = simulate.ExampleIslands(seed).Simulate
	}
	simulation, err := run()
	if err != nil {
		return "", nil, err
	}
	files, err = simulation.Parts()
	return name, files, err
}
