package googleapis

import (
	"slices"
	"time"
)

// listsPerMinute is Resource Manager's quota of v3 lists for each calling project.
const listsPerMinute = 600

// countedList has a list count against that quota, if the function makes it. All the function's
// calls come from one project. Any 60 seconds count as a minute, which is the strictest reading.
func countedList(list handler) handler {
	return func(s *Server, r *request) (object, error) {
		if !r.function {
			return list(s, r)
		}
		now := s.clock.Now()
		s.recentLists = slices.DeleteFunc(s.recentLists, func(at time.Time) bool { return now.Sub(at) >= time.Minute })
		if len(s.recentLists) >= listsPerMinute {
			return nil, fail(codeResourceExhausted, "Quota exceeded for quota metric 'List requests' and limit 'List requests per minute' of service '%s'.", resourceService).
				with(errorInfo("RATE_LIMIT_EXCEEDED", "googleapis.com", object{"service": resourceService}))
		}
		s.recentLists = append(s.recentLists, now)
		return list(s, r)
	}
}
