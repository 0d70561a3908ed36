package ledger

import (
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Task is work on one edge, one item or one fact of a user, which a transaction does whole or not at all.
type Task interface {
	// Err is set once the ledger has given up on the task.
	Err() error
	fail(error)
	Item() model.Ref
	// user is the one whose row the task is sure to write, if there is one.
	user() (model.UserKey, bool)
	// needs names the rows that the task reads, as far as those that the draft has can tell.
	needs(*draft) store.Keys
	// fits reports whether the draft has room for the task.
	fits(*draft) bool
	do(*draft)
}

type outcome struct{ err error }

func (o *outcome) Err() error     { return o.err }
func (o *outcome) fail(err error) { o.err = err }

// EdgeTask stores changes to one edge. With none, it only brings the edge in line with the facts.
type EdgeTask struct {
	Key     model.EdgeKey
	Changes []model.Change
	// For is the field of the job whose sweep this visit is a part of, if any.
	For model.Field
	// Moved says, once the task is done, that the person has entered or left the item's count.
	Moved bool
	// refusal is that of a change which was dropped.
	refusal error
	outcome
}

func (t *EdgeTask) Item() model.Ref             { return t.Key.Ref }
func (t *EdgeTask) user() (model.UserKey, bool) { return t.Key.Owner, true }
func (t *EdgeTask) do(d *draft)                 { d.revise(t) }

// checksForSelf is true of a merge's visit, since a merge can make a user the author of what they like.
func (t *EdgeTask) checksForSelf() bool {
	return t.For == model.FieldUserMerge || t.For == model.FieldItemMerge
}

func (t *EdgeTask) needs(d *draft) store.Keys {
	keys := store.Keys{Edges: d.edgesOf(t.Key)}
	for _, key := range keys.Edges {
		keys.Users = append(keys.Users, key.Owner)
		keys.Shards = append(keys.Shards, key.Head())
		if head, read := d.rows.Shards[key.Head()]; read {
			keys.Add(d.roomToRead(key.Ref, t.Changes))
			if t.checksForSelf() && head.Author() != "" {
				keys.Add(d.authorNeeds(head.Author()))
			}
		}
		if edge, read := d.rows.Edges[key]; read {
			keys.Shards = append(keys.Shards, d.homeOf(edge))
			keys.Add(d.rulesToRead(edge))
		}
	}
	return keys
}

// fits is also false if another task has dealt with one of the edges, as a claim or a merge can make happen.
func (t *EdgeTask) fits(d *draft) bool {
	keys := d.edgesOf(t.Key)
	rows := rowsPerEdge * len(keys)
	if d.types[t.Key.Type].Room().PerItem > 0 {
		rows += len(keys)
	}
	return d.hasRoomFor(rows) && !slices.ContainsFunc(d.settledEdges, func(e model.SettledEdge) bool { return slices.Contains(keys, e.Key()) })
}

// ItemTask stores facts of an item. With none, it only checks the item's author against the fences and the merges.
type ItemTask struct {
	Ref   model.Ref
	Facts []model.Fact
	outcome
}

func (t *ItemTask) Item() model.Ref             { return t.Ref }
func (t *ItemTask) user() (model.UserKey, bool) { return "", false }
func (t *ItemTask) fits(d *draft) bool          { return d.hasRoomFor(rowsPerItem + len(d.item(t.Ref)) - 1) }
func (t *ItemTask) do(d *draft)                 { d.stateOfItem(t.Ref, d.passOnFacts(t.Ref, t.Facts)) }

func (t *ItemTask) needs(d *draft) store.Keys {
	became, _ := d.itemAfterMerges(t.Ref)
	keys := store.Keys{Shards: []model.ShardKey{t.Ref.Head(), became.Head()}}
	if _, read := d.rows.Shards[t.Ref.Head()]; read {
		keys.Add(d.itemNeeds(t.Ref, t.Facts))
	}
	if _, read := d.rows.Shards[became.Head()]; read && became != t.Ref {
		keys.Add(d.itemNeeds(became, d.overtaken(t.Ref, t.Facts)))
	}
	return keys
}

// ApartTask stores a user's fact that has a row of its own. With no Facts, it only checks the one that stands against their erasure.
type ApartTask struct {
	Blank model.Fact
	Facts []model.Fact
	outcome
}

func (t *ApartTask) Item() model.Ref             { return model.Ref{} }
func (t *ApartTask) user() (model.UserKey, bool) { return t.Blank.User, true }
func (t *ApartTask) fits(d *draft) bool          { return d.hasRoomFor(rowsPerEdge) }
func (t *ApartTask) do(d *draft)                 { d.stateApart(t.Blank, t.Facts) }
func (t *ApartTask) needs(d *draft) store.Keys   { return d.jobNeeds(model.Job{Fact: t.Blank}) }

// Tasks gathers what messages ask for into one task for each thing that they are about. Its zero value is empty.
type Tasks struct {
	All   []Task
	edges map[model.EdgeKey]*EdgeTask
	items map[model.Ref]*ItemTask
	apart map[model.Fact]*ApartTask
}

// Edge returns the task of an edge.
func (ts *Tasks) Edge(key model.EdgeKey) *EdgeTask {
	return taskIn(ts, &ts.edges, key, &EdgeTask{Key: key})
}

// Item returns the task of an item.
func (ts *Tasks) Item(ref model.Ref) *ItemTask {
	return taskIn(ts, &ts.items, ref, &ItemTask{Ref: ref})
}

// Apart returns the task of the thing that a user's fact is about.
func (ts *Tasks) Apart(f model.Fact) *ApartTask {
	return taskIn(ts, &ts.apart, f.Blank(), &ApartTask{Blank: f.Blank()})
}

// State adds a fact to its task, and returns that.
func (ts *Tasks) State(fact model.Fact) Task {
	if fact.Field.Traits().Row == model.UsersRow {
		task := ts.Apart(fact)
		task.Facts = append(task.Facts, fact)
		return task
	}
	task := ts.Item(fact.Ref)
	task.Facts = append(task.Facts, fact)
	return task
}

func taskIn[K comparable, T Task](ts *Tasks, known *map[K]T, key K, fresh T) T {
	if *known == nil {
		*known = map[K]T{}
	}
	if _, found := (*known)[key]; !found {
		(*known)[key], ts.All = fresh, append(ts.All, fresh)
	}
	return (*known)[key]
}

// Add takes in a message, and returns the tasks on which storing it depends.
func (ts *Tasks) Add(m model.Message) (touched []Task) {
	for _, fact := range m.Facts {
		touched = append(touched, ts.State(fact))
	}
	for _, change := range m.Changes {
		task := ts.Edge(change.Key())
		task.Changes = append(task.Changes, change)
		touched = append(touched, task)
	}
	return touched
}
