package model

import "cmp"

// Action is an entry of the audit trail. It names people by their keys, so that an erasure need not find it.
type Action struct {
	Position Position `dynamodbav:"sk"`
	At       int64    `dynamodbav:"at"`
	By       UserKey  `dynamodbav:"by"`
	Rank     Rank     `dynamodbav:"rank,omitempty"`
	// Kind is a job's, or "import", "export", "circles" or "act".
	Kind string `dynamodbav:"action"`
	Ref
	User   UserKey `dynamodbav:"user,omitempty"`
	Author UserKey `dynamodbav:"author,omitempty"`
	// One of these is what the user or the item was merged into.
	IntoUser UserKey `dynamodbav:"intoUser,omitempty"`
	IntoItem string  `dynamodbav:"intoItem,omitempty"`
	Reason   string  `dynamodbav:"reason,omitempty"`
	// Job is, on a removal and on its undoing alike, the removal's.
	Job     string `dynamodbav:"job,omitempty"`
	Act     string `dynamodbav:"act,omitempty"`
	Undoes  string `dynamodbav:"undoes,omitempty"`
	Outcome string `dynamodbav:"outcome"`
	Moved
	// Until is when a block ends.
	Until int64 `dynamodbav:"until,omitempty"`
	// Previous is what stood before the job's act, and StatedAt the time of the job's fact. Both are set only if that came to stand.
	Previous *Previous `dynamodbav:"previous,omitempty"`
	StatedAt int64     `dynamodbav:"statedAt,omitempty"`
}

// The outcomes of an action. A job's entry goes from Started to Done, or to Unchanged if another fact stayed.
const (
	Started   = "started"
	Done      = "done"
	Unchanged = "unchanged"
	Failed    = "failed"
)

// Moved counts the likes that a job took out of the counts, or put back. A moderator learns nothing of the Private ones among them.
type Moved struct {
	Likes   int64 `json:"likes,omitempty" dynamodbav:"likes,omitempty"`
	Private int64 `json:"private_likes,omitempty" dynamodbav:"privateLikes,omitempty"`
}

// Previous is enough of a fact to state it again.
type Previous struct {
	Value
	Reason string `dynamodbav:"reason,omitempty"`
}

// Action is the job's entry, as far as the job itself can tell.
func (j Job) Action(outcome string) Action {
	fact := j.Fact
	action := Action{
		Position: At(j.At, j.ID), At: j.At, By: KeyOf(j.By), Rank: j.Rank, Kind: j.Kind(), Ref: fact.Ref, User: fact.User,
		Reason: j.Reason, Job: j.ID, Act: j.Act, Undoes: j.Undoes, Outcome: outcome, Until: fact.Until,
	}
	switch fact.Field {
	case FieldAuthorBlock:
		action.Author = UserKey(fact.Key)
	case FieldUserMerge:
		action.IntoUser = UserKey(fact.Text)
	case FieldItemMerge:
		action.IntoItem = fact.Text
	case FieldRemoval:
		action.Job = fact.Key
		if fact.Criteria != nil && len(fact.Criteria.Users) == 1 {
			action.User = fact.Criteria.Users[0]
		}
	}
	return action
}

// Stated adds to an entry the fact that its job has made stand, and what stood before.
func (a Action) Stated(fact Fact, previous Previous) Action {
	a.Previous = &previous
	a.StatedAt = fact.At
	a.Until = fact.Until
	return a
}

// Fact is what the entry's job stated. Its Field is "" on an entry that is no job's.
func (a Action) Fact() Fact {
	field, on := FieldOfKind(a.Kind)
	value, at := Value{On: on, Until: a.Until}, cmp.Or(a.StatedAt, a.At)
	if field.Traits().Row == UsersRow {
		fact := a.User.Fact(field, value, at)
		fact.Key = string(a.Author)
		return fact
	}
	fact := a.Ref.Fact(field, value, at)
	if field == FieldRemoval {
		fact.Key = a.Job
	}
	return fact
}

// Stands reports whether nothing has replaced the entry's fact.
func (a Action) Stands(standing Fact) bool {
	fact := a.Fact()
	return standing.At == fact.At && standing.On == fact.On
}

// Undoing is the job that puts back what stood before the entry, as a part of the undoing of its act.
// There is none if that was a block whose user has been erased since, as a block needs their id.
func (a Action) Undoing(undo Job, user Name) (job Job, can bool) {
	if a.Previous == nil || !a.Fact().HasOpposite() {
		return job, false
	}
	fact := a.Fact()
	job = undo
	job.ID = Digest(undo.ID, string(a.Position))
	job.Replaces = fact.At
	fact.Value = a.Previous.Value
	if fact.On && !fact.InForce(undo.At) {
		fact.Value = Value{}
	}
	// An admin who undoes another's act has decided against it.
	fact.ByAdmin = fact.ByAdmin || undo.Rank == RankAdmin && a.Rank != RankAdmin
	if fact.Field.Traits().Order == LatestStands {
		fact.At = max(undo.At, fact.At+1)
	}
	if fact.Field == FieldBlock && fact.On {
		fact.Detail = Detail{UserID: user.ID, Reason: a.Previous.Reason}
	}
	job.Fact = fact
	return job, fact.Field != FieldBlock || !fact.On || user.ID != ""
}

// Name is the id behind a key in the audit trail, and in the lists of authors' blocks.
type Name struct {
	Key UserKey `dynamodbav:"key"`
	ID  string  `dynamodbav:"id,omitempty"`
	// UsedAt is the time of the last action that named the person. No action up to ErasedAt may show their id.
	UsedAt   int64 `dynamodbav:"usedAt,omitempty"`
	ErasedAt int64 `dynamodbav:"erasedAt,omitempty"`
	// Lasting keeps the row after the trail has dropped the last action, as an erasure or an author's block outlasts that.
	Lasting bool  `dynamodbav:"lasting,omitempty"`
	Rev     int64 `dynamodbav:"rev"`
}

// Hides reports whether an action of a time must say nothing of who the person is.
func (n Name) Hides(at int64) bool { return n.ErasedAt > 0 && (at <= n.ErasedAt || n.ID == "") }
