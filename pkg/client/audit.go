package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// AuditEntry is one action. The id of someone who has been erased is empty.
type AuditEntry struct {
	At time.Time `json:"at"`
	By string    `json:"by,omitempty"`
	// Action is a job's kind. It is "import", "export", "circles" or "act" for all that By did of that kind in the hour from At.
	Action string `json:"action"`
	Type   string `json:"type,omitempty"`
	Item   string `json:"item,omitempty"`
	User   string `json:"user,omitempty"`
	Author string `json:"author,omitempty"`
	// Into is what User, or else Item, was merged into.
	Into   string `json:"into,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Job is, on a restore, that of the removal which it undoes.
	Job string `json:"job,omitempty"`
	// Outcome is "started", "done", "unchanged" or "failed".
	Outcome string `json:"outcome"`
	// Likes is how many it took out of the counts, or put back, once it is done. Until is when a block ends.
	Likes int64     `json:"likes,omitempty"`
	Until time.Time `json:"until,omitzero"`
	// Act is shared by the entries that are undone together, and Undoes is the act that they undo.
	Act    string `json:"act,omitempty"`
	Undoes string `json:"undoes,omitempty"`
	// Previous is what stood before its act. Stands says that nothing has replaced it since, and CanUndo that the caller may undo it.
	Previous *Previous `json:"previous,omitempty"`
	Stands   bool      `json:"stands,omitempty"`
	CanUndo  bool      `json:"can_undo,omitempty"`
}

// Previous is what stood before an act, and what an undoing puts back.
type Previous struct {
	// On says that the user was blocked, the item locked or hidden, or the removal in force.
	On     bool      `json:"on"`
	Until  time.Time `json:"until,omitzero"`
	Reason string    `json:"reason,omitempty"`
}

// AuditPage is a page of the audit trail, newest first. It may be short and still have a Next.
type AuditPage struct {
	Entries []AuditEntry `json:"entries"`
	Next    string       `json:"next,omitempty"`
}

// AuditFilter narrows the audit trail. What it leaves empty matches every entry.
type AuditFilter struct{ User, Item, By, Act string }

// Audit reads a page of the audit trail. On a client made by As, the filter's User defaults to that user.
func (c *Client) Audit(ctx context.Context, filter AuditFilter, page Page) (AuditPage, error) {
	query := given(map[string]string{"user": filter.User, "item": filter.Item, "by": filter.By, "act": filter.Act})
	if filter.User == "" {
		query = c.acting(query)
	}
	return call[AuditPage](ctx, c, http.MethodGet, "/v1/audit", page.query(query), nil)
}

// AllAudit walks the audit trail, newest first.
func (c *Client) AllAudit(ctx context.Context, filter AuditFilter) iter.Seq2[AuditEntry, error] {
	return walk(func(page Page) ([]AuditEntry, string, error) {
		p, err := c.Audit(ctx, filter, page)
		return p.Entries, p.Next, err
	})
}

// InAct returns a client whose blocks, locks and removals, and their undoings, are one act, which Undo takes back together.
// act is any new id of your own making. Without it, each is an act of its own, with the id of its job.
func (c *Client) InAct(act string) *Client {
	acting := *c
	acting.act = act
	return &acting
}

func (c *Client) inAct(query url.Values) url.Values {
	if c.act != "" {
		query.Set("act", c.act)
	}
	return query
}

// UndoOpts adds to an undoing.
type UndoOpts struct {
	Reason string
	// Rest undoes what still stands of an act that has partly been changed since. By default that is refused with CodeChanged.
	Rest bool
}

// Undo puts back what stood before an act. It returns the job's id, which is also the act that undoes it in turn.
func (c *Client) Undo(ctx context.Context, act string, opts UndoOpts) (string, error) {
	query := given(map[string]string{"act": act, "reason": opts.Reason})
	if opts.Rest {
		query.Set("rest", "true")
	}
	// A retry after a lost answer would find the act changed, by its own first try.
	once := *c
	once.Attempts = 1
	return once.start(ctx, http.MethodPost, "/v1/undo", query)
}

// Recount says how a removal or an undoing stands, now that it is refused as changed.
type Recount struct {
	// Matched counts the likes that a removal would take, or the entries of an act that can still be undone.
	Matched int `json:"matched"`
	// More says that the item has older likes than were counted, and AsOf is when they were counted.
	More bool      `json:"more,omitempty"`
	AsOf time.Time `json:"as_of,omitzero"`
	// Changed counts an act's other entries.
	Changed int `json:"changed,omitempty"`
}
