package faults

import "time"

// routes are the ways in which an edit falls due on the clusters.
var routes = []move{
	{name: "plain edit", make: func(e *episode) { e.save(e.policy, e.edited()) }},
	{name: "edit after a good one", make: func(e *episode) {
		e.save(e.policy, e.withNewDirectory(e.text(), ""))
		e.wait(pick(e.history, 2*time.Minute, 6*time.Minute, 16*time.Minute))
		e.save(e.policy, e.edited())
	}},
	{name: "edit after turning the feature off", make: func(e *episode) {
		e.save(e.policy, e.text().turningOff())
		e.wait(pick(e.history, 2*time.Minute, 6*time.Minute, 30*time.Minute))
		e.save(e.policy, e.edited())
	}},
	{name: "edit under a rival", make: func(e *episode) {
		e.startRival(configSync)
		e.save(e.policy, e.edited())
	}},
	{name: "writes turned on", make: func(e *episode) { e.editWhile(e.setReadOnly) }},
	{name: "admitted later", make: func(e *episode) { e.editWhile(e.setShutOut) }},
	{name: "invalid draft deleted", make: func(e *episode) { e.editWhile(e.setInvalidDraft) }},
	{name: "holds released", make: func(e *episode) {
		e.editWhile(func(on bool) {
			for _, at := range e.existing {
				e.setHold(at, on)
			}
		})
	}},
	{name: "grant made later", make: func(e *episode) {
		e.refuseWrites()
		e.edit()
		e.clearFaults()
	}},
	{name: "feature enabled later", make: func(e *episode) {
		e.disableConfigSync()
		e.edit()
		e.enableConfigSync()
	}},
	{name: "refused lists", make: func(e *episode) {
		e.refuseClusterLists()
		e.edit()
		e.retriggerAll()
	}},
	{name: "resumed", make: func(e *episode) {
		p := e.edited()
		p.paused = true
		e.save(e.policy, p)
		e.wait(5 * time.Minute)
		e.save(e.policy, p.atWork())
	}},
	{name: "overwrite after conflicts", make: func(e *episode) {
		for _, at := range e.existing {
			e.editByHand(at, dir)
		}
		e.edit()
		e.overwrite = true
		e.saveAll()
	}},
	{name: "labelled later", make: func(e *episode) {
		e.turnTo("gold")
		e.edit()
		e.labelAll("gold", pick(e.history, 0, 0, time.Minute, 8*time.Minute))
	}},
	{name: "moved into a policy's folder", make: func(e *episode) {
		e.turnTo("east")
		e.edit()
		e.moveProject("prod", eastFolder)
		e.wait(3 * time.Minute) // a move sends no event, and the function remembers folders for a while
		e.retriggerAll()
	}},
	{name: "moved into an admitted folder", make: func(e *episode) {
		e.moveProject("prod", outsideFolder)
		e.wait(3 * time.Minute)
		e.edit()
		e.moveProject("prod", homeFolder)
	}},
	{name: "higher policy deleted", make: func(e *episode) {
		e.turnTo("twin")
		higher := e.policy
		e.save(higher, e.newPolicy("twin"))
		e.wait(pick(e.history, 2*time.Minute, 16*time.Minute))
		e.turnTo("base")
		e.edit()
		e.deletePolicy(higher)
	}},
}

// reactions are what may come next, whether or not the edit has halted by then.
var reactions = []move{
	{name: "roll back", make: func(e *episode) {
		if good, ok := e.lastGood[e.policy]; ok {
			e.save(e.policy, good)
		}
	}},
	{name: "roll back and try again", make: func(e *episode) {
		if good, ok := e.lastGood[e.policy]; ok {
			tried := e.text()
			e.save(e.policy, good)
			e.pause()
			e.save(e.policy, tried)
		}
	}},
	{name: "another directory", make: func(e *episode) { e.save(e.policy, e.edited()) }},
	{name: "another field", make: func(e *episode) { e.save(e.policy, e.text().withConfigSync(branch, e.unique("policy"))) }},
	{name: "turn the feature off", make: func(e *episode) { e.save(e.policy, e.text().turningOff()) }},
	{name: "invalid edit", make: func(e *episode) { e.saveInvalid(e.policy) }},
	{name: "invalid draft", make: func(e *episode) { e.setInvalidDraft(!e.invalidDraft) }},
	{name: "save again", make: func(e *episode) {
		e.soak = pick(e.history, "1s", "1m", "3m")
		e.saveAll()
	}},
	{name: "raise maxFailures", make: func(e *episode) {
		e.maxFailures++
		e.saveAll()
	}},
	{name: "rename", make: func(e *episode) { e.policy = e.rename(e.policy) }},
	{name: "off and on", make: func(e *episode) {
		p := e.text()
		p.off = true
		e.save(e.policy, p)
		e.wait(pick(e.history, 70*time.Second, 5*time.Minute))
		e.save(e.policy, p.atWork())
	}},
	{name: "copy to an overlapping policy", make: func(e *episode) {
		twin := policyKinds["twin"]
		twin.features = e.text().features
		e.turnTo("twin")
		e.save(e.policy, twin)
	}},
	{name: "repair by hand", make: func(e *episode) { e.editByHand(e.suspect(), dir) }},
	{name: "repair and re-trigger", make: func(e *episode) {
		e.editByHand(e.suspect(), dir)
		e.wait(time.Minute)
		e.retriggerAll()
	}},
	{name: "remove the spec", make: func(e *episode) { e.removeSpec(e.suspect()) }},
	{name: "set a proxy", make: func(e *episode) { e.editByHand(e.suspect(), proxy) }},
	{name: "rival", make: func(e *episode) { e.startRival(configSync) }},
	{name: "relabel", make: func(e *episode) {
		label := pick(e.history, [2]string{"env", "dev"}, [2]string{"tier", "plain"}, [2]string{"tier", "gold"})
		e.setLabel(e.suspect(), label[0], label[1])
	}},
	{name: "hold", make: func(e *episode) { e.setHold(e.suspect(), true) }},
	{name: "refuse reads", make: func(e *episode) { e.refuseReadsOf(e.suspect()) }},
	{name: "delete the membership", make: func(e *episode) { e.loseMembership(e.suspect()) }},
	{name: "delete the cluster", make: func(e *episode) { e.deleteCluster(e.suspect()) }},
	{name: "new cluster", make: func(e *episode) {
		at := place{project: "prod", name: e.unique("extra")}
		e.createCluster(at, map[string]string{"env": "prod", "tier": pick(e.history, "gold", "plain")}, "")
	}},
	{name: "move a project", make: func(e *episode) {
		e.moveProject(pick(e.history, "prod", "staging"), pick(e.history, homeFolder, eastFolder))
	}},
	{name: "change the default", make: func(e *episode) { e.setDefault(configSync, true) }},
	{name: "disable and enable", make: func(e *episode) {
		e.disableConfigSync()
		e.wait(time.Minute)
		e.enableConfigSync()
	}},
	{name: "read-only and back", make: func(e *episode) {
		e.setReadOnly(true)
		e.wait(3 * time.Minute)
		e.setReadOnly(false)
	}},
	{name: "spoil operations", make: func(e *episode) { e.spoilOperations() }},
}
