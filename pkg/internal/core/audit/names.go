package audit

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// name keeps the id of someone who is in an entry of a time, unless they have been erased since.
func (t *Trail) name(ctx context.Context, id string, at int64) error {
	return t.editName(ctx, model.KeyOf(id), func(name *model.Name) { use(name, id, at) })
}

func use(name *model.Name, id string, at int64) {
	if at > name.ErasedAt {
		name.ID, name.UsedAt = id, max(name.UsedAt, at)
	}
}

// nameSubjects keeps the ids of the people whom a job is about, if its entry or a list of authors' blocks will show them.
func (t *Trail) nameSubjects(ctx context.Context, job model.Job) error {
	lasting := job.Fact.Field == model.FieldAuthorBlock || job.Fact.Field == model.FieldUserMerge
	for _, id := range append([]string{job.Fact.UserID}, job.Names...) {
		if id == "" || job.By == "" && !lasting {
			continue
		}
		err := t.editName(ctx, model.KeyOf(id), func(name *model.Name) {
			// Lifting the block that has outlived an erasure is no reason to learn the id again.
			if job.Fact.On || name.ErasedAt == 0 {
				use(name, id, job.At)
				name.Lasting = name.Lasting || lasting
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutErased blanks the reasons of an entry about someone who has been erased, since they may say who that was.
func withoutErased(action model.Action, names map[model.UserKey]model.Name) model.Action {
	if !slices.ContainsFunc(subjectsOf(action), func(user model.UserKey) bool { return names[user].Hides(action.At) }) {
		return action
	}
	action.Reason = ""
	if action.Previous != nil {
		action.Previous = &model.Previous{Value: action.Previous.Value}
	}
	return action
}

// Forget takes the id of a user who was erased at a time out of every entry up to then, and out of any that
// is written late. It also blanks the reasons of the entries about them.
func (t *Trail) Forget(ctx context.Context, user model.UserKey, at int64) error {
	err := t.editName(ctx, user, func(name *model.Name) {
		name.ErasedAt, name.Lasting = max(name.ErasedAt, at), true
		if name.UsedAt <= at {
			name.ID = ""
		}
	})
	for before := model.Position(""); err == nil; {
		var actions []model.Action
		actions, err = t.Store.Actions(ctx, listOfUser(user), before, lookedAt)
		for _, action := range actions {
			before = action.Position
			if err == nil && (action.Reason != "" || action.Previous != nil && action.Previous.Reason != "") {
				err = t.record(ctx, action, true)
			}
		}
		if len(actions) < lookedAt {
			break
		}
	}
	return err
}

func (t *Trail) editName(ctx context.Context, key model.UserKey, change func(*model.Name)) error {
	for attempt := 1; ; attempt++ {
		names, err := t.Store.Names(ctx, key)
		name := names[key]
		if change(&name); err == nil && name != names[key] {
			err = t.Store.SaveName(ctx, name)
		}
		if !store.Contended(err) || attempt == nameAttempts {
			return err
		}
	}
}
