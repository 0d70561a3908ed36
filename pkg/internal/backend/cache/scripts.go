package cache

import (
	_ "embed"

	"github.com/redis/go-redis/v9"
)

var (
	//go:embed lua/swap.lua
	swapSource string
	//go:embed lua/filter_probe.lua
	filterProbeSource string
	//go:embed lua/visitor_place.lua
	visitorPlaceSource string
	//go:embed lua/ranking_put.lua
	rankingPutSource string
	//go:embed lua/ranking_page.lua
	rankingPageSource string
	//go:embed lua/changes_put.lua
	changesPutSource string
	//go:embed lua/changes_read.lua
	changesReadSource string

	swapScript         = redis.NewScript(swapSource)
	filterProbeScript  = redis.NewScript(filterProbeSource)
	visitorPlaceScript = redis.NewScript(visitorPlaceSource)
	rankingPutScript   = redis.NewScript(rankingPutSource)
	rankingPageScript  = redis.NewScript(rankingPageSource)
	changesPutScript   = redis.NewScript(changesPutSource)
	changesReadScript  = redis.NewScript(changesReadSource)
)
