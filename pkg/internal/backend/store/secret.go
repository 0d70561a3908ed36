package store

import "context"

type secret struct {
	Value string `dynamodbav:"value"`
}

// Secret reads one of the stack's own secrets. The first caller to find none stores fresh, and all get the same.
func (s *Store) Secret(ctx context.Context, name, fresh string) (string, error) {
	var stored secret
	at := key("secret#"+name, onlyRow)
	read := func() error {
		return s.get(ctx, []tableKey{{s.CountersTable, at}}, func(r row) (err error) {
			stored, err = Decode[secret](r)
			return err
		})
	}
	if err := read(); err != nil || stored.Value != "" {
		return stored.Value, err
	}
	r, err := encode(secret{fresh}, at)
	if err == nil {
		err = s.replace(ctx, r, 0)
	}
	if Contended(err) && read() == nil && stored.Value != "" {
		return stored.Value, nil
	}
	return fresh, err
}
