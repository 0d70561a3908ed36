package ranking

import (
	"context"

	"github.com/likes/likes/pkg/internal/model"
)

// siftPage is how many standings are read at once, after a first page that fell short.
const siftPage = 500

// Sifted reads a page of those of a ranking's items that its reader sees. Neither its length nor its bookmark tells of any other.
func Sifted(ctx context.Context, rankings Reader, r model.Ranking, from model.Bookmark, limit int, sees func([]model.Audience) ([]bool, error)) (Page, error) {
	var shown []model.Standing
	var partial bool
	for next, size := &from, limit+1; next != nil && len(shown) <= limit; size = siftPage {
		page, err := rankings.Page(ctx, r, *next, size)
		if err != nil {
			return Page{}, err
		}
		audiences := make([]model.Audience, len(page.Standings))
		for i, standing := range page.Standings {
			audiences[i] = standing.Audience
		}
		seen, err := sees(audiences)
		if err != nil {
			return Page{}, err
		}
		for i, standing := range page.Standings {
			if seen[i] && !standing.Out {
				shown = append(shown, standing)
			}
		}
		next = page.Next
		partial = partial || page.Partial
	}
	page := cut(shown, from, limit)
	page.Partial = partial
	return page, nil
}
