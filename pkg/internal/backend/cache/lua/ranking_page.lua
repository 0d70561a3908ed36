-- Reads a page of a ranking.
-- KEYS[1] the order, KEYS[2] the facts, as ranking_put.lua keeps them.
-- ARGV[1] how many items to pass over, ARGV[2] the most to return, ARGV[3] the place of the items that have left
-- Returns the fields 'st' and 'weights' and how many items are ranked, then (item, place, facts) for each on the page.
local order, facts, offset, limit = KEYS[1], KEYS[2], tonumber(ARGV[1]), tonumber(ARGV[2])
-- If one key was evicted, the other must go too.
if redis.call('ZCARD', order) ~= tonumber(redis.call('HGET', facts, 'size') or 0) then redis.call('DEL', order, facts) end
local held = redis.call('HMGET', facts, 'st', 'weights')
local ranked = redis.call('ZCOUNT', order, '-inf', '(' .. ARGV[3])
local reply, last = { held[1] or '', held[2] or '', tostring(ranked) }, math.min(offset + limit, ranked) - 1
local page = last < offset and {} or redis.call('ZRANGE', order, offset, last, 'WITHSCORES')
for i = 1, #page, 2 do
  reply[#reply + 1] = page[i]
  reply[#reply + 1] = page[i + 1]
  reply[#reply + 1] = redis.call('HGET', facts, 'e:' .. page[i]) or ''
end
return reply
