package store

import (
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// ErrNotFound reports an id or a name that nothing has.
var ErrNotFound = errors.New("not found")

// PostgreSQL's error codes. The shorter ones stand for all that start with them.
const (
	connectionException    = "08"
	numberOutOfRange       = "22003"
	characterNotInEncoding = "22021"
	invalidText            = "22P02"
	untranslatableText     = "22P05"
	foreignKeyViolation    = "23503"
	uniqueViolation        = "23505"
	readOnlyTransaction    = "25006" // as during a failover
	idleTransactionTimeout = "25P03"
	transactionRollback    = "40"
	diskFull               = "53100"
	outOfMemory            = "53200"
	lockTimeout            = "55P03"
	serverShutdown         = "57P"
)

// IsUnavailable reports whether an error came of the database being away, or of its
// giving up on a transaction, so that the same work may succeed later.
func IsUnavailable(err error) bool {
	_, isRefused := errors.AsType[*pgconn.ConnectError](err)
	_, isBroken := errors.AsType[*net.OpError](err)
	if isRefused || isBroken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) {
		return true
	}
	return hasCode(err, connectionException, readOnlyTransaction, idleTransactionTimeout,
		transactionRollback, outOfMemory, lockTimeout, serverShutdown)
}

// IsDiskFull reports whether an error came of a full disk, the database's or this machine's.
func IsDiskFull(err error) bool {
	return hasCode(err, diskFull) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// IsBadValue reports whether an error came of a value that PostgreSQL cannot hold: a NUL
// character, bytes that are not UTF-8, or JSON with half a surrogate or a vast number.
func IsBadValue(err error) bool {
	return hasCode(err, characterNotInEncoding, untranslatableText, invalidText, numberOutOfRange)
}

// isOrphan reports whether a row could not be inserted because its owner is gone.
func isOrphan(err error) bool {
	return hasCode(err, foreignKeyViolation)
}

func isDuplicate(err error) bool {
	return hasCode(err, uniqueViolation)
}

func hasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.ContainsFunc(codes, func(code string) bool { return strings.HasPrefix(refusal.Code, code) })
}

// about names what an error concerns, and turns a missing row into ErrNotFound.
func about(what string, id any, err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("%s %v: %w", what, id, err)
	}
	return nil
}
