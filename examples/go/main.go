// Command go runs MLDA through the Go client.
//
//	DMH_SERVER=… DMH_KEY=… go run . data.tsv samples.tsv
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"dmh/api"
)

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data, samples string) error {
	client, err := api.Connect(os.Getenv("DMH_SERVER"), os.Getenv("DMH_KEY"))
	if err != nil {
		return err
	}
	var parts []api.Part
	for field, path := range map[string]string{"data": data, "samples": samples} {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		parts = append(parts, api.Part{Field: field, FileName: path, Content: file})
	}
	experiment, err := client.Upload(ctx, nil, parts...)
	if err != nil {
		return err
	}
	job, err := client.RunJob(ctx, experiment.ID, api.JobRequest{Method: "mlda", Params: map[string]any{"baseline": "sensitive"}})
	if err != nil {
		return err
	}
	loci, err := client.Rows(ctx, job.ID, "loci", api.GetJobTableParams{})
	for _, locus := range loci {
		fmt.Println(locus["probe"], locus["direction"])
	}
	return err
}
