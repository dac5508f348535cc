package service

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCollectorAllowsTheSameGarbageAtMostSizes(t *testing.T) {
	assert.Equal(t, mostGCPercent, gcPercent(0), "before the first collection")
	assert.Equal(t, 200, gcPercent(garbageBytes/2))
	assert.Equal(t, 25, gcPercent(garbageBytes*4))
	assert.Equal(t, leastGCPercent, gcPercent(100<<30))
}
