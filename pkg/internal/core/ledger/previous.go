package ledger

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// entriesSearched is how many of an act's entries, back from a fact's time, are searched for the one that stated it.
const entriesSearched = 20

// beforeAct is what an undoing of the job's act must put back. Usually that is the fact that stands.
// If a block is sent twice, the second finds the first standing, and takes over what stood before that one.
func (l *Ledger) beforeAct(ctx context.Context, job model.Job, rows store.Rows) (model.Previous, error) {
	standing := rows.Standing(job.Fact)
	if job.Act == "" || !job.Fact.Beats(standing) {
		return model.Previous{}, nil
	}
	if standing.At != 0 && job.Act != job.ID {
		entries, err := l.Store.Actions(ctx, store.ListOfAct(job.Act), model.At(standing.At+1, ""), entriesSearched)
		if err != nil {
			return model.Previous{}, err
		}
		for _, entry := range entries {
			if entry.Previous != nil && entry.Fact().Blank() == standing.Blank() && entry.Stands(standing) {
				return *entry.Previous, nil
			}
		}
	}
	reason, err := l.reasonOfBlock(ctx, standing, rows.Users[job.Fact.User])
	return model.Previous{Value: standing.Value, Reason: reason}, err
}

// reasonOfBlock is kept apart from the fact.
func (l *Ledger) reasonOfBlock(ctx context.Context, standing model.Fact, user model.User) (string, error) {
	if standing.Field != model.FieldBlock || !standing.On {
		return "", nil
	}
	blocks, err := l.Store.Block(ctx, user)
	if len(blocks) == 0 {
		return "", err
	}
	return blocks[0].Reason, err
}
