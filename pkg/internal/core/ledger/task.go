package ledger

import (
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Task is work on one edge or on one item, which a transaction does whole or not at all.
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

// EdgeTask stores changes to one edge. With none, it only brings the edge in line with the marks.
type EdgeTask struct {
	Key     model.EdgeKey
	Changes []model.Change
	outcome
}

func (t *EdgeTask) Item() model.Ref             { return t.Key.Ref }
func (t *EdgeTask) user() (model.UserKey, bool) { return t.Key.Owner, true }
func (t *EdgeTask) do(d *draft)                 { d.revise(t.Key, t.Changes) }

func (t *EdgeTask) needs(d *draft) store.Keys {
	keys := store.Keys{Edges: d.edgesOf(t.Key), Shards: []model.ShardKey{t.Key.Head()}}
	for _, key := range keys.Edges {
		keys.Users = append(keys.Users, key.Owner)
		if edge, read := d.rows.Edges[key]; read {
			keys.Shards = append(keys.Shards, d.homeOf(edge))
			keys.Add(d.rulesToRead(edge))
		}
	}
	return keys
}

// fits is also false if another task has dealt with one of the edges, as a claim can make happen.
func (t *EdgeTask) fits(d *draft) bool {
	keys := d.edgesOf(t.Key)
	return d.hasRoomFor(len(keys)) && !slices.ContainsFunc(d.settledEdges, func(e model.SettledEdge) bool { return slices.Contains(keys, e.Key()) })
}

// ItemTask stores what is said of an item itself. With nothing, it only checks the item's author against the fences.
type ItemTask struct {
	Ref          model.Ref
	Namings      []model.Naming
	Parents      []model.Parenting
	Totals       []model.OpeningTotal
	Descriptions []model.Description
	outcome
}

func (t *ItemTask) Item() model.Ref             { return t.Ref }
func (t *ItemTask) user() (model.UserKey, bool) { return "", false }
func (t *ItemTask) fits(d *draft) bool          { return d.hasRoomFor(1) }
func (t *ItemTask) do(d *draft)                 { d.describe(t) }

func (t *ItemTask) needs(d *draft) store.Keys {
	keys := store.Keys{Shards: []model.ShardKey{t.Ref.Head()}}
	if head, read := d.rows.Shards[t.Ref.Head()]; read {
		if keys.Users = d.authorsToRead(t.Ref, t.Namings); len(t.Totals) > 0 {
			keys.Shards = store.ShardKeys(head)
		}
	}
	return keys
}

// Tasks gathers what messages ask for into one task for each edge and one for each item. Its zero value is empty.
type Tasks struct {
	All   []Task
	edges map[model.EdgeKey]*EdgeTask
	items map[model.Ref]*ItemTask
}

// Edge returns the task of an edge.
func (ts *Tasks) Edge(key model.EdgeKey) *EdgeTask {
	return taskIn(ts, &ts.edges, key, &EdgeTask{Key: key})
}

// Item returns the task of an item.
func (ts *Tasks) Item(ref model.Ref) *ItemTask {
	return taskIn(ts, &ts.items, ref, &ItemTask{Ref: ref})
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
	for _, naming := range m.Namings {
		task := ts.Item(naming.Ref)
		task.Namings, touched = append(task.Namings, naming), append(touched, task)
	}
	for _, parenting := range m.Parents {
		task := ts.Item(parenting.Ref)
		task.Parents, touched = append(task.Parents, parenting), append(touched, task)
	}
	for _, total := range m.Totals {
		task := ts.Item(total.Ref)
		task.Totals, touched = append(task.Totals, total), append(touched, task)
	}
	for _, description := range m.Descriptions {
		task := ts.Item(description.Ref)
		task.Descriptions, touched = append(task.Descriptions, description), append(touched, task)
	}
	for _, change := range m.Changes {
		task := ts.Edge(change.Key())
		task.Changes, touched = append(task.Changes, change), append(touched, task)
	}
	return touched
}
