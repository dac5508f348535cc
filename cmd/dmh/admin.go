package main

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/table"
)

type projectCommand struct {
	Create projectCreateCommand `cmd:"" help:"Make a project, and print its id."`
	List   projectListCommand   `cmd:"" help:"List the projects with their usage."`
}

type projectCreateCommand struct {
	clientFlags `embed:""`

	Name string `arg:""`
}

func (c *projectCreateCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	created, err := s.CreateProjectWithResponse(ctx, api.ProjectRequest{Name: c.Name})
	if err != nil {
		return err
	}
	_, err = fmt.Println(created.JSON201.ID)
	return err
}

func (s session) projects(ctx context.Context) ([]api.Project, error) {
	return listAll[api.Project](ctx, s, math.MaxInt, func(turnPage api.RequestEditorFn) (*http.Response, error) {
		return s.ListProjects(ctx, nil, turnPage)
	})
}

// findProject returns the id of the project that has a name or an id.
func (s session) findProject(ctx context.Context, nameOrID string) (uuid.UUID, error) {
	projects, err := s.projects(ctx)
	if err != nil {
		return uuid.Nil, err
	}
	for _, project := range projects {
		if nameOrID == project.Name || nameOrID == project.ID.String() {
			return project.ID, nil
		}
	}
	return uuid.Nil, fmt.Errorf("%w: there is no project %q", errUsage, nameOrID)
}

type projectListCommand struct {
	clientFlags `embed:""`
}

func (c *projectListCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	all, err := s.projects(ctx)
	if err != nil {
		return err
	}
	return printTable(
		table.Of("id", all, func(p api.Project) string { return p.ID.String() }),
		table.Of("experiments", all, func(p api.Project) float64 { return float64(p.Usage.Experiments) }),
		table.Of("jobs", all, func(p api.Project) float64 { return float64(p.Usage.Jobs) }),
		table.Of("stored_bytes", all, func(p api.Project) float64 { return float64(p.Usage.StoredBytes) }),
		table.Of("name", all, func(p api.Project) string { return p.Name }))
}

type keyCommand struct {
	Create keyCreateCommand `cmd:"" help:"Issue a key, and print it. It is never shown again."`
	List   keyListCommand   `cmd:"" help:"List a project's keys."`
	Revoke keyRevokeCommand `cmd:"" help:"Revoke a key."`
}

// projectFlags are those of a command on one project.
type projectFlags struct {
	clientFlags `embed:""`

	Project string `arg:"" help:"The project's name or id."`
}

func (f projectFlags) connectToProject(ctx context.Context) (session, uuid.UUID, error) {
	s, err := f.connect()
	if err != nil {
		return s, uuid.Nil, err
	}
	project, err := s.findProject(ctx, f.Project)
	return s, project, err
}

type keyCreateCommand struct {
	projectFlags `embed:""`

	Role api.Role `enum:"reader,writer" help:"reader or writer." required:""`
	Name string   `help:"Who or what it is for."`
	Days uint16   `help:"Days until it expires (default: never)."`
}

func (c *keyCreateCommand) Run(ctx context.Context) error {
	s, project, err := c.connectToProject(ctx)
	if err != nil {
		return err
	}
	request := api.KeyRequest{Role: c.Role}
	if c.Name != "" {
		request.Name = &c.Name
	}
	if c.Days > 0 {
		request.ExpiresAt = new(time.Now().AddDate(0, 0, int(c.Days)))
	}
	created, err := s.CreateKeyWithResponse(ctx, project, request)
	if err != nil {
		return err
	}
	_, err = fmt.Println(created.JSON201.Key)
	return err
}

type keyListCommand struct {
	projectFlags `embed:""`
}

func (c *keyListCommand) Run(ctx context.Context) error {
	s, project, err := c.connectToProject(ctx)
	if err != nil {
		return err
	}
	keys, err := listAll[api.Key](ctx, s, math.MaxInt, func(turnPage api.RequestEditorFn) (*http.Response, error) {
		return s.ListKeys(ctx, project, nil, turnPage)
	})
	if err != nil {
		return err
	}
	return printTable(
		table.Of("id", keys, func(k api.Key) string { return k.ID.String() }),
		table.Of("role", keys, func(k api.Key) string { return string(k.Role) }),
		table.Of("expires", keys, func(k api.Key) string { return timeText(k.ExpiresAt) }),
		table.Of("revoked", keys, func(k api.Key) string { return timeText(k.RevokedAt) }),
		table.Of("name", keys, func(k api.Key) string { return k.Name }))
}

type keyRevokeCommand struct {
	projectFlags `embed:""`

	ID uuid.UUID `arg:"" help:"The key's id, from dmh key list."`
}

func (c *keyRevokeCommand) Run(ctx context.Context) error {
	s, project, err := c.connectToProject(ctx)
	if err != nil {
		return err
	}
	_, err = s.RevokeKeyWithResponse(ctx, project, c.ID)
	return err
}
