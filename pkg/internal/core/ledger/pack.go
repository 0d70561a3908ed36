package ledger

import (
	"github.com/likes/likes/pkg/internal/model"
)

// pack splits tasks into transactions. An item's tasks stay together, so that its counter
// is written once for all of them. Sizes are estimates: a draft takes only what fits.
func pack(tasks []Task) []group {
	var order []model.Ref
	byItem := map[model.Ref][]Task{}
	for _, task := range tasks {
		if byItem[task.Item()] == nil {
			order = append(order, task.Item())
		}
		byItem[task.Item()] = append(byItem[task.Item()], task)
	}
	var groups [][]Task
	var writes int
	var users map[model.UserKey]bool
	for _, ref := range order {
		for i, task := range byItem[ref] {
			if len(groups) == 0 || writes > fullAt {
				groups, writes, users = append(groups, nil), 0, map[model.UserKey]bool{}
			}
			last := &groups[len(groups)-1]
			if i == 0 || len(*last) == 0 {
				writes++
			}
			writes++
			if user, has := task.user(); has && !users[user] {
				writes, users[user] = writes+1, true
			}
			*last = append(*last, task)
		}
	}
	return groupsOf(0, groups...)
}
