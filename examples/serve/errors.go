package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
)

// statusClientGone is nginx's code for a client that hung up. It keeps those out of the 5xx metrics.
const statusClientGone = 499

// A ClientError is an error that is the client's to mend.
type ClientError struct {
	Status int // from 400 to 499, or 503 if a faster replica might take the same request
	Err    error
}

// Error is the text of Err, without the status.
func (e ClientError) Error() string { return e.Err.Error() }

// Unwrap lets errors.Is see Err.
func (e ClientError) Unwrap() error { return e.Err }

// BadRequest returns a ClientError with the status 400.
func BadRequest(err error) error { return ClientError{http.StatusBadRequest, err} }

// explain gives the status for a request's failure, and the error to show to its client.
func (s *Service[Job, Result]) explain(r *http.Request, err error) (int, error) {
	var tooLarge *http.MaxBytesError
	var mistake ClientError
	switch {
	case errors.Is(err, errOverloaded):
		return http.StatusServiceUnavailable, s.config.Overloaded
	case errors.As(err, &tooLarge):
		return http.StatusRequestEntityTooLarge, fmt.Errorf("the request exceeds %d bytes", tooLarge.Limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return http.StatusBadRequest, errors.New("the body did not arrive in time")
	case r.Context().Err() != nil:
		return statusClientGone, errors.New("the client hung up")
	case errors.As(err, &mistake):
		return mistake.Status, err
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusGatewayTimeout, fmt.Errorf("no answer within %v", s.config.Timeout)
	default:
		return http.StatusInternalServerError, err
	}
}

// WriteError answers with an error in the service's format. It states the length, so that a client
// has the whole of a refusal before its connection rests.
func (s *Service[Job, Result]) WriteError(w http.ResponseWriter, status int, err error) {
	contentType, body := s.config.FormatError(status, err)
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client may have gone
}

func plainText(_ int, err error) (contentType string, body []byte) {
	return "text/plain; charset=utf-8", fmt.Appendln(nil, err)
}
