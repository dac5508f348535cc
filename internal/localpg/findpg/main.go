// Command findpg prints the folder of the PostgreSQL that dmh would use, and
// fails if there is none. The Makefile asks it before installing one.
package main

import (
	"context"
	"fmt"
	"os"

	"dmh/internal/localpg"
)

func main() {
	found, err := localpg.Installations(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(found[0].Folder)
}
