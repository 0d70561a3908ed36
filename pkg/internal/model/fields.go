package model

// Field says what kind of thing a fact states.
type Field string

// The fields. Those that an export has are named as its rows' kinds are.
const (
	FieldAuthor      Field = "author"
	FieldParent      Field = "parent"
	FieldCreated     Field = "created"
	FieldRegistered  Field = "registered"
	FieldTotal       Field = "total"
	FieldUnlikes     Field = "unlikes"
	FieldLock        Field = "lock"
	FieldCircle      Field = "circle"
	FieldHidden      Field = "hidden"
	FieldDeletion    Field = "deletion"
	FieldRemoval     Field = "removal"
	FieldBlock       Field = "block"
	FieldAuthorBlock Field = "author_block"
	FieldMember      Field = "member"
	FieldSeen        Field = "inbox_seen"
	FieldErasure     Field = "erasure"
	FieldClaim       Field = "claim"
	FieldUserMerge   Field = "user_merge"
	FieldItemMerge   Field = "item_merge"
)

// Fields is the one table of facts. A new line is stored, queued, exported and imported with no further code.
var Fields = map[Field]Traits{
	// Text is the author's id, or the parent's.
	FieldAuthor: {Row: Head, Fenced: true, Registers: true},
	FieldParent: {Row: Head, Fenced: true, Registers: true},
	// Number is the item's date.
	FieldCreated: {Row: Head, Fenced: true, Registers: true},
	// At is the first time that a backend or an import said anything of the item.
	FieldRegistered: {Row: Head, Fenced: true, Registers: true, Order: EarliestStands},
	// Number counts the likes, or the unlikes, from before the item was moved here. No edge stands for them.
	FieldTotal:   {Row: Head, Fenced: true, Registers: true},
	FieldUnlikes: {Row: Head, Fenced: true},
	// Text is the circle's name. Both outlast a deletion, or its sweep would show the likes that are left.
	FieldCircle: {Row: Head, Guards: true},
	FieldHidden: {Row: Head, Guards: true, Does: "hide", Undoes: "unhide"},

	FieldLock:     {Row: EveryShard, Does: "lock", Undoes: "unlock"},
	FieldDeletion: {Row: EveryShard, Does: "delete", Sweep: ItemsLikes},
	FieldRemoval:  {Row: EveryShard, Apart: true, Does: "remove", Undoes: "restore", Sweep: MatchedLikes, Order: FirstUntilUndone},

	FieldBlock:       {Row: UsersRow, Does: "block", Undoes: "unblock", Sweep: UsersLikes},
	FieldAuthorBlock: {Row: UsersRow, Apart: true, Does: "author_block", Undoes: "author_unblock"},
	FieldErasure:     {Row: UsersRow, Does: "erase", Sweep: UsersLikesAndItems},
	// Text is the circle's name, and Key its key.
	FieldMember: {Row: UsersRow, Apart: true, Fenced: true, Guards: true},
	// At is the time up to which the user has seen their inbox.
	FieldSeen: {Row: UsersRow, Apart: true, Fenced: true},
	// The subject is a visitor, and Text is the key of the user who claims.
	FieldClaim: {Row: UsersRow, Binds: true, Does: "claim", Sweep: UsersLikes},

	// Text is the key of the user, or the id of the item, that the subject has become.
	// Number is the time of the subject's last erasure or deletion before that.
	FieldUserMerge: {Row: UsersRow, Binds: true, Does: "user_merge", Sweep: AllOfAUser, Order: EarliestStands},
	FieldItemMerge: {Row: EveryShard, Binds: true, Does: "item_merge", Sweep: ItemsLikes, Order: EarliestStands},
}

// PersonalFields are those that are fenced and apart: a user's export and their erasure go through them. Checkpoints depend on the order.
var PersonalFields = []Field{FieldMember, FieldSeen}

// Traits is a line of the table.
type Traits struct {
	Row Row
	// Apart gives each fact a row of its own, which is only ever written together with Row.
	Apart bool
	// Fenced facts are taken away by a later deletion of their item, or erasure of their user.
	Fenced bool
	// Guards says that such a fact decides who may see an item. It is stored before its request is answered.
	Guards bool
	// Binds says that no later fact may have another Text.
	Binds bool
	// Registers says that such a fact makes its item known.
	Registers bool
	Order     Order
	// Does and Undoes name the jobs that turn it on and off. A fact with no Undoes cannot be undone.
	Does, Undoes string
	Sweep        Sweep
}

// NeedsJob is false of the facts that a message can bring by the hundred.
func (t Traits) NeedsJob() bool { return t.Row != Head && t.Does != "" }

// Traits is the field's line.
func (f Field) Traits() Traits { return Fields[f] }

// Row says where a fact is kept.
type Row int

// The rows. A like's commit is conditional only on its user's row and on the shard that counts it,
// so a fact about an item that likes must obey is on every shard.
const (
	Head Row = iota + 1
	EveryShard
	UsersRow
)

// Order says which of two facts stands.
type Order int

// The orders.
const (
	LatestStands Order = iota
	EarliestStands
	FirstUntilUndone
)

// Sweep says which rows are brought in line with a fact once it stands.
type Sweep int

// The sweeps.
const (
	NoSweep Sweep = iota
	UsersLikes
	UsersLikesAndItems
	AllOfAUser
	ItemsLikes
	MatchedLikes
)

// Kind names the job that states the fact.
func (f Fact) Kind() string {
	if f.On {
		return f.Field.Traits().Does
	}
	return f.Field.Traits().Undoes
}

// HasOpposite reports whether another fact can take this one back.
func (f Fact) HasOpposite() bool {
	traits := f.Field.Traits()
	return traits.Undoes != "" && (f.On || traits.Order != FirstUntilUndone)
}

// FieldOfKind is the reverse of Kind. The field is "" if no job has that name.
func FieldOfKind(kind string) (field Field, on bool) {
	for field, traits := range Fields {
		if kind != "" && (kind == traits.Does || kind == traits.Undoes) {
			return field, kind == traits.Does
		}
	}
	return "", false
}

// Fact states something of the item.
func (r Ref) Fact(field Field, value Value, at int64) Fact {
	return Fact{Subject: Subject{Ref: r}, Field: field, Value: value, At: at}
}

// Fact states something of the user.
func (k UserKey) Fact(field Field, value Value, at int64) Fact {
	return Fact{Subject: Subject{User: k}, Field: field, Value: value, At: at}
}

// Yes is the value of a fact that has no more to say.
var Yes = Value{On: true}

// Text is the value of a fact that names something. An empty text takes back the last.
func Text(text string) Value { return Value{On: text != "", Text: text} }

// Number is the value of a fact that gives a date or a total.
func Number(n int64) Value { return Value{On: true, Number: n} }
