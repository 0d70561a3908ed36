package model

// Action is an entry of the audit trail. It names people by their keys, so that an erasure need not find it.
type Action struct {
	Position Position `dynamodbav:"sk"`
	At       int64    `dynamodbav:"at"`
	By       UserKey  `dynamodbav:"by"`
	// Kind is a job's, or "import", "export" or "act".
	Kind string `dynamodbav:"action"`
	Ref
	User    UserKey `dynamodbav:"user,omitempty"`
	Author  UserKey `dynamodbav:"author,omitempty"`
	Reason  string  `dynamodbav:"reason,omitempty"`
	Job     string  `dynamodbav:"job,omitempty"`
	Outcome string  `dynamodbav:"outcome"`
	// Likes is how many a removal, or its undoing, has moved, and Until is when a block ends.
	Likes int64 `dynamodbav:"likes,omitempty"`
	Until int64 `dynamodbav:"until,omitempty"`
}

// Name is the id behind a key in the audit trail.
type Name struct {
	Key UserKey `dynamodbav:"key"`
	ID  string  `dynamodbav:"id,omitempty"`
	// UsedAt is the time of the last action that named the person. No action up to ErasedAt may show their id.
	UsedAt   int64 `dynamodbav:"usedAt,omitempty"`
	ErasedAt int64 `dynamodbav:"erasedAt,omitempty"`
	Rev      int64 `dynamodbav:"rev"`
}
