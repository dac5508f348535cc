package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPagesLetTheAdminMakeProjectsAndKeys(t *testing.T) {
	h := start(t, withWorkers(0))
	_, lab := h.newProject("busy lab")
	queued := lab.post(lab.store(small(t)))
	v := newVisitor(t, h, "/")
	v.press("McrBC dye swaps")
	v.sees("Add a batch")
	v.press("Experiments")
	v.look("experiments")

	v.press("Admin")
	v.press("Show busy lab")
	v.press("Cancel")
	v.sees("cancelled")
	assert.Equal(t, "cancelled", string(lab.await(queued).State))

	v.press("New project")
	v.fill("Name of the project", "oncology")
	v.press("Create")
	v.fill("Name of the key", "student")
	v.choose("Role", "reader")
	v.press("Issue a key")
	v.sees("Copy the new key now")
	key := evaluated[string](v, `document.querySelector(".secret").textContent`)
	v.look("admin")
	v.tabsToEverything()

	v.press("Sign out")
	v.open("/")
	v.signIn(key)
	v.sees("oncology (reader)")
	v.sees("This project has no experiments yet.")
	assert.NotContains(t, v.text(), "Upload")

	v.press("Sign out")
	v.signIn(h.key)
	v.press("Admin")
	v.press("Show oncology")
	v.press("Revoke student")
	v.until(controlNamed("Revoke student") + ` === undefined`)
	assert.Equal(t, http.StatusUnauthorized, h.as(key).send(http.MethodGet, "/v1/me", "").status)

	v.press("Sign out")
	v.signIn(key)
	v.sees("That key is unknown, expired or revoked.")
	v.look("sign-in")
}
