package enroll

// Passing reports whether the fault is likely to go away by itself, so that the same call is worth making again.
func (f *Fault) Passing() bool {
	return f.Kind == Transient || f.Kind == Throttled || f.Kind == Busy
}
