package api

import (
	"cmp"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/model"
)

func (a *API) describeItem(r *request) (any, error) {
	ref, err := r.ref()
	answer := client.Authorship{Item: ref.Item}
	facts, factsErr := a.description(r, ref, &answer)
	jobs, jobsErr := a.switches(r, ref, &answer)
	if err = cmp.Or(err, factsErr, jobsErr); err != nil {
		return nil, err
	}
	if len(jobs) > 0 || answer.Circle != nil {
		if err := a.refuseIfMerged(r, ref); err != nil {
			return nil, err
		}
	}
	// To lock or to hide an item does not register it.
	if len(jobs) == 0 || len(facts) > 0 {
		if err := a.allow(r, access.Manage, r.subject); err != nil {
			return nil, err
		}
		if err := a.Writer.Describe(r.ctx, ref, facts...); err != nil {
			return nil, err
		}
	}
	if answer.Circle != nil {
		a.auditHourly(r, kindCircles, nil)
	}
	for _, job := range jobs {
		if _, err := a.start(r, job); err != nil {
			return nil, err
		}
		answer.Job = job.ID
	}
	return answer, nil
}

// description is what a backend says of an item. It repeats that in the answer.
func (a *API) description(r *request, ref model.Ref, answer *client.Authorship) (facts []model.Fact, err error) {
	author, authorErr := r.optionalID("author")
	parent, parentErr := r.optionalID("parent")
	created, createdErr := a.created(r)
	answer.Author, answer.Parent, answer.Created = author, parent, model.Time(model.Micros(created))
	now := a.Clock.Now().UnixMicro()
	state := func(field model.Field, value model.Value) { facts = append(facts, ref.Fact(field, value, now)) }
	if author != "" {
		state(model.FieldAuthor, model.Text(author))
	}
	if parent != "" {
		state(model.FieldParent, model.Text(parent))
	}
	if !created.IsZero() {
		state(model.FieldCreated, model.Number(created.UnixMicro()))
	}
	if circle := r.query.Get("circle"); r.query.Has("circle") {
		answer.Circle = &circle
		state(model.FieldCircle, model.Text(circle))
		if circle != "" {
			err = refuseBadID("circle", circle)
		}
	}
	return facts, cmp.Or(authorErr, parentErr, createdErr, err)
}

func (a *API) created(r *request) (time.Time, error) {
	created, err := r.time("created")
	if err := model.CheckTime("created", created, a.Clock.Now()); err != nil {
		return created, badRequest("%s", err)
	}
	return created, err
}

// switches is the jobs that hide or lock an item, or undo that, as one act. It repeats them in the answer.
func (a *API) switches(r *request, ref model.Ref, answer *client.Authorship) (jobs []model.Job, err error) {
	for _, asked := range []struct {
		name     string
		field    model.Field
		answered **bool
	}{{"hidden", model.FieldHidden, &answer.Hidden}, {"locked", model.FieldLock, &answer.Locked}} {
		if !r.query.Has(asked.name) {
			continue
		}
		on, flagErr := r.flag(asked.name)
		job, jobErr := a.jobFor(r, ref.Fact(asked.field, model.Value{On: on}, a.Clock.Now().UnixMicro()))
		jobs = append(jobs, job)
		*asked.answered = &on
		err = cmp.Or(err, flagErr, jobErr)
	}
	for i := range jobs {
		jobs[i].Act = jobs[len(jobs)-1].Act
	}
	for _, name := range []string{"reason", "act"} {
		if len(jobs) == 0 && r.query.Has(name) {
			return nil, badRequest("%s goes only with locked or hidden, since nothing else here has an entry of its own in the audit trail", name)
		}
	}
	return jobs, err
}

// item reads the store, so that a backend sees at once what it has set.
func (a *API) item(r *request) (any, error) {
	ref, err := r.ref()
	if err != nil {
		return nil, err
	}
	head, err := a.Store.Shard(r.ctx, ref.Head())
	return client.Item{
		Item: ref.Item, Author: head.Author(), Parent: head.Parent(), Circle: head.Circle(), MergedInto: head.Merge().Text,
		Created: model.Time(head.Facts.Of(model.FieldCreated).Number),
		Hidden:  head.Facts.Of(model.FieldHidden).On,
		Locked:  head.Facts.Of(model.FieldLock).On,
	}, err
}

func (a *API) deleteItem(r *request) (any, error) {
	ref, err := r.ref()
	if err != nil {
		return nil, err
	}
	return a.state(r, ref.Fact(model.FieldDeletion, model.Yes, a.Clock.Now().UnixMicro()))
}
