package sweep

import (
	"errors"
	"fmt"

	"github.com/fleet-enroller/enroller/enroll"
)

// ErrQuotaProject marks a list that failed because its API is off in the caller's quota project.
// That says nothing about the project that was listed.
var ErrQuotaProject = errors.New("the API is off in the quota project, which every request counts against")

// IsServiceOffIn reports whether err says that an API is off in this very project, as GKE's is in most projects of a folder.
func IsServiceOffIn(project enroll.Project, err error) bool {
	fault, ok := errors.AsType[*enroll.Fault](err)
	return ok && fault.Kind == enroll.ServiceOff && project.Is(fault.Project)
}

// ServiceOffInQuotaProject returns the fault in the error of a project's list, if that is about an API
// that is off in another project. Otherwise it returns nil. Google names a project by its number, so
// without the listed one's there is no telling.
func ServiceOffInQuotaProject(listed enroll.Project, err error) *enroll.Fault {
	fault, ok := errors.AsType[*enroll.Fault](err)
	if !ok || fault.Kind != enroll.ServiceOff || listed.Number == "" || listed.Is(fault.Project) {
		return nil
	}
	return fault
}

// blameQuotaProject adds the cause and the fix to such an error. It returns any other error as it is.
func blameQuotaProject(listed enroll.Project, err error) error {
	fault := ServiceOffInQuotaProject(listed, err)
	if fault == nil {
		return err
	}
	return fmt.Errorf("%w (gcloud services enable %s --project %s): %w", ErrQuotaProject, fault.Service, fault.Project, err)
}
