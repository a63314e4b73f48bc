package googleapis

// A lightweight member has no fleet features and no fleet Workload Identity. Google does not say
// whether Hub refuses a write of either. The sandbox accepts it and does nothing, which is harder to notice.
const lightweightType = "LIGHTWEIGHT"

func (m *membership) isLightweight() bool { return m.cluster != nil && m.cluster.lightweight }

// setLightweight converts the cluster's membership in place, if it has one.
func (c *cluster) setLightweight(lightweight bool) {
	if c.lightweight == lightweight {
		return
	}
	c.lightweight = lightweight
	if m := c.membership; m != nil {
		m.doc = m.fillIn(with(m.doc, "authority", c.authority()))
	}
}
